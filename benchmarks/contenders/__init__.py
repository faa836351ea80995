"""The queues under test, one to a module."""
