"""Running a job here and now, with no row and no middleware."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from inspect import isawaitable
from typing import TYPE_CHECKING, Any

from queuety.dispatch.drafting import encode
from queuety.dispatch.protocol import DispatchCore
from queuety.jobs.context import CurrentJob, running_job
from queuety.jobs.drafts import merged_options
from queuety.jobs.handlers import Handler
from queuety.jobs.job import Job
from queuety.jobs.streams import StreamItem, encode_item
from queuety.jobs.tags import block_tags, inherited
from queuety.support.threads import async_twin, in_thread, run_to_end

if TYPE_CHECKING:
    from queuety.app import Queuety


@dataclass(frozen=True)
class _Rowless:
    """What `current_job()` gives, so that a job need not know how it is being run."""

    app: Queuety
    queue: str
    id: int = 0
    attempt: int = 1
    max_attempts: int = 1
    outer: CurrentJob | None = None
    tags: dict[str, str | int] = field(default_factory=dict)
    _id_kind = "job"

    def progress(self, **data: object) -> None:
        return None

    def emit(self, data: object) -> None:
        if outer := self.outer:
            outer.emit(data)
        else:  # nobody can read it, but a test should fail where a worker would
            encode_item(data, self.app._core.settings.max_payload_bytes)

    def emitted(self) -> list[StreamItem]:
        return []

    aemitted = async_twin(emitted)

    def spend(self, units: int) -> None:
        if outer := self.outer:
            outer.spend(units)


def run(core: DispatchCore, job: Job | str, payload: object) -> Any:
    with _prepared(core, job, payload) as (handler, restored):
        result = handler.call_alone(restored)
        return run_to_end(result) if isawaitable(result) else result


async def arun(core: DispatchCore, job: Job | str, payload: object) -> Any:
    with _prepared(core, job, payload) as (handler, restored):
        if handler.is_async:
            return await handler.call_alone(restored)
        result = await in_thread(lambda: handler.call_alone(restored))
        return await result if isawaitable(result) else result  # async behind a plain decorator


@contextmanager
def _prepared(core: DispatchCore, job: Job | str, payload: object) -> Iterator[tuple[Handler, Any]]:
    """The job goes through JSON and back, so it sees just what it would see in a worker."""
    name, text, options = encode(core, job, payload)
    registry = core.registry
    handler = registry.of_class(type(job)) if isinstance(job, Job) else registry.resolve(name)
    tags = merged_options(options, {}, text, inherited()).get("tags", {})
    queue = options.get("queue", "default")
    rowless = _Rowless(core.app, queue, outer=running_job.get(), tags=tags)
    token, outer_block = running_job.set(rowless), block_tags.set(None)
    try:
        yield handler, handler.restore(text)
    finally:
        running_job.reset(token)
        block_tags.reset(outer_block)
