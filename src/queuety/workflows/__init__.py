"""Durable runs of steps that share a state, inside budgets."""
