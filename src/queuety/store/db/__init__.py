"""Reaching a database: connections, transactions, compiled statements and dialects."""
