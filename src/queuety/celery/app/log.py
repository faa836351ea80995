"""Log lines that name the running task."""

from __future__ import annotations

import logging

from queuety.celery.runtime import current

__all__ = ["TaskFormatter"]


class TaskFormatter(logging.Formatter):
    """Its format may use `%(task_id)s` and `%(task_name)s`."""

    def format(self, record: logging.LogRecord) -> str:
        """Outside a task, both are `???`."""
        request = current.sent_request()
        record.task_id, record.task_name = (request.id, request.task) if request else ("???", "???")
        return super().format(record)
