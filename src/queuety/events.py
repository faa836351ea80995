"""Callbacks for what happens to jobs."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import dataclass
from inspect import iscoroutinefunction
from typing import Literal, TypeAlias, get_args

from queuety import checks
from queuety.errors import JobTimeout

EventName: TypeAlias = Literal["dispatched", "started", "completed", "failed", "buried"]
EVENTS = get_args(EventName)

logger = logging.getLogger("queuety")


@dataclass(frozen=True)
class JobEvent:
    event: str
    id: int
    handler: str
    queue: str
    attempt: int = 0
    seconds: float | None = None
    error: BaseException | None = None


class Listeners:
    def __init__(self) -> None:
        self.by_event: dict[str, list[Callable[[JobEvent], object]]] = {}

    def add(self, event: str, callback: Callable[[JobEvent], object]) -> None:
        checks.choice("the event", event, EVENTS)
        if not callable(callback) or iscoroutinefunction(callback):
            raise checks.refusal("the callback", "a plain function of one event", callback)
        self.by_event.setdefault(event, []).append(callback)

    def emit(self, event: JobEvent) -> None:
        for callback in self.by_event.get(event.event, ()):
            try:
                callback(event)
            except (KeyboardInterrupt, JobTimeout):
                raise  # these are meant for whoever is dispatching, and only landed here
            except BaseException:
                logger.exception("A callback for %r failed on job %d", event.event, event.id)
