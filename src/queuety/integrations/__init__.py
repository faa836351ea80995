"""Queuety in other frameworks. Each module imports its framework, and nothing imports them."""
