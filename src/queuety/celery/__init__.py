"""Celery's interface over Queuety: change `celery` to `queuety.celery` in your imports."""

from queuety.celery import exceptions, result, schedules, signals, states
from queuety.celery.app import Celery, current_app, current_task, shared_task
from queuety.celery.app.task import Task
from queuety.celery.canvas import Signature, chain, chord, group, signature
from queuety.celery.utils import uuid

__all__ = [
    "Celery",
    "Signature",
    "Task",
    "chain",
    "chord",
    "current_app",
    "current_task",
    "exceptions",
    "group",
    "result",
    "schedules",
    "shared_task",
    "signals",
    "signature",
    "states",
    "subtask",
    "uuid",
]

subtask = signature
