"""Loggers, placed where Celery places them so that a project's logging settings still apply."""

from __future__ import annotations

import logging

__all__ = ["get_logger", "get_task_logger"]


def get_logger(name: str) -> logging.Logger:
    """The logger of that name, under `celery`."""
    return _under("celery", name)


def get_task_logger(name: str) -> logging.Logger:
    """The logger of that name, under `celery.task`."""
    return _under("celery.task", name)


def _under(parent: str, name: str) -> logging.Logger:
    logger = logging.getLogger(name)
    if name not in ("celery", parent):
        logger.parent = logging.getLogger(parent)
    return logger
