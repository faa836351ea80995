"""Which Celery app is meant, which task is running here, and what it was asked."""

from __future__ import annotations

from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from queuety.celery.app.base import Celery
    from queuety.celery.app.task import Task
    from queuety.celery.runtime.messages import Call


class Context:
    """A task's `request`. Its headers are attributes too."""

    id: str | None = None
    task: str | None = None
    args: Any = None
    kwargs: Any = None
    retries: int = 0
    headers: dict[str, Any] | None = None
    delivery_info: dict[str, Any] | None = None
    hostname: str | None = None
    correlation_id: str | None = None
    root_id: str | None = None
    parent_id: str | None = None
    group: str | None = None
    eta: str | None = None
    expires: str | None = None
    timelimit: Any = None
    is_eager: bool = False
    called_directly: bool = True
    _is_traced: bool = False  # it is that of a real run, and not one that a test made
    _awaits_call: bool = False  # it was made for the next call of its task
    _retry: Call | None = None  # what `retry()` has asked for

    def __init__(self, *mappings: Any, **fields: Any) -> None:
        self.update(*mappings, **fields)

    def get(self, name: str, default: Any = None) -> Any:
        """An attribute, or `default`."""
        return getattr(self, name, default)

    def update(self, *mappings: Any, **fields: Any) -> None:
        """Set these attributes."""
        vars(self).update(*mappings, **fields)

    def __getattr__(self, name: str) -> Any:
        if name not in (self.headers or {}):
            raise AttributeError(f"the request has no attribute or header {name!r}")
        return (self.headers or {})[name]

    def __repr__(self) -> str:
        return f"<Context: {vars(self)!r}>"


class Frame(NamedTuple):
    task: Task
    request: Context


frames: ContextVar[tuple[Frame, ...]] = ContextVar("queuety_celery_frames", default=())
chosen: list[Celery] = []  # the current app, once there is one


def app() -> Celery:
    from queuety.celery.app.base import Celery

    return chosen[0] if chosen else Celery("default")


def task() -> Task | None:
    return stack[-1].task if (stack := frames.get()) else None


def sent_request() -> Context | None:
    """That of the innermost task that was not just called as a function."""
    return next((each for _, each in reversed(frames.get()) if not each.called_directly), None)
