"""Turns among fair keys, and among queues."""
