"""Advancing runs, inside the transactions that end their jobs."""
