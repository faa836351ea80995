"""The helpers of Celery's that projects import."""

from uuid import uuid4

__all__ = ["uuid"]


def uuid() -> str:
    """A new task id."""
    return str(uuid4())
