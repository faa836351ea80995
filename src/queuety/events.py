"""Callbacks for what happens to jobs."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import dataclass
from inspect import iscoroutinefunction, signature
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


def accepts(function: Callable[..., object], *arguments: object) -> bool:
    """Whether it can be called so. A mistake then shows where it is made, and not in a worker."""
    try:
        signature(function, follow_wrapped=False).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # some built-ins have no signature
        pass
    return True


class Listeners:
    def __init__(self) -> None:
        self.by_event: dict[str, list[Callable[[JobEvent], object]]] = {}

    def add(self, event: str, callback: Callable[[JobEvent], object]) -> None:
        checks.choice("the event", event, EVENTS)
        is_async = iscoroutinefunction(callback) or iscoroutinefunction(type(callback).__call__)
        if is_async or not accepts(callback, event):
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
