"""Durable functions: workflows that are written as ordinary code.

A run's history lists the calls that its function made, and how each ended. The function runs in
short jobs, called turns. A turn gives it what is new in the history and reports what it calls next
(`replay/`). The transaction that ends the turn records those calls and starts them (`runtime/`).
"""
