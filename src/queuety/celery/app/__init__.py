"""The app, and the names that stand for whichever app or task is current."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast

from queuety.celery.app import registry
from queuety.celery.app.base import Celery
from queuety.celery.app.task import Task
from queuety.celery.runtime import current
from queuety.celery.runtime.proxy import Proxy

__all__ = ["Celery", "current_app", "current_task", "shared_task"]

current_app = cast(Celery, Proxy(current.app))
current_task = cast(Task, Proxy(current.task))


def shared_task(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Make a function a task of whichever app is current when it is used."""
    if function is None:
        return lambda decorated: registry.declare(decorated, options, None)
    return registry.declare(function, options, None)
