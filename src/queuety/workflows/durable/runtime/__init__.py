"""Advancing the run of a durable function, in a transaction that has locked it."""
