"""Running a job here and now, with no row and no middleware."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from inspect import iscoroutine
from typing import TYPE_CHECKING, Any

from queuety.context import CurrentJob, running_job
from queuety.dispatch.drafting import encode
from queuety.jobs.handlers import Handler
from queuety.jobs.job import Job
from queuety.threads import in_thread

if TYPE_CHECKING:
    from queuety.app import Queuety
    from queuety.core import Core


@dataclass(frozen=True)
class _Rowless:
    """What `current_job()` gives, so that a job need not know how it is being run."""

    app: Queuety
    queue: str
    id: int = 0
    attempt: int = 1
    max_attempts: int = 1
    outer: CurrentJob | None = None

    def progress(self, **data: object) -> None:
        return None

    def spend(self, units: int) -> None:
        if outer := self.outer:
            outer.spend(units)


def run(core: Core, job: Job | str, payload: object) -> Any:
    with _prepared(core, job, payload) as (handler, restored):
        result = handler.call(restored)
        return _finish(result) if iscoroutine(result) else result


async def arun(core: Core, job: Job | str, payload: object) -> Any:
    with _prepared(core, job, payload) as (handler, restored):
        if handler.is_async:
            return await handler.call(restored)
        result = await in_thread(lambda: handler.call(restored))
        return await result if iscoroutine(result) else result  # async behind a plain decorator


@contextmanager
def _prepared(core: Core, job: Job | str, payload: object) -> Iterator[tuple[Handler, Any]]:
    """The job goes through JSON and back, so it sees just what it would see in a worker."""
    name, text, options = encode(core, job, payload)
    registry = core.registry
    handler = registry.of_class(type(job)) if isinstance(job, Job) else registry.resolve(name)
    rowless = _Rowless(core.app, options.get("queue", "default"), outer=running_job.get())
    token = running_job.set(rowless)
    try:
        yield handler, handler.restore(text)
    finally:
        running_job.reset(token)


def _finish(coroutine: Any) -> Any:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor
    from contextvars import copy_context

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # this thread's loop is busy with our caller
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(copy_context().run, asyncio.run, coroutine).result()
    return asyncio.run(coroutine)
