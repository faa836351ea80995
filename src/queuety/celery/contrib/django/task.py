"""`DjangoTask`. Here every task has `delay_on_commit`."""

from queuety.celery.app.task import Task as DjangoTask

__all__ = ["DjangoTask"]
