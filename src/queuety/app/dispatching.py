"""Every way to hand an app a job."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any, Unpack

from queuety.core import Core
from queuety.dispatch import inline
from queuety.dispatch.chain import Chain
from queuety.dispatch.drafting import draft
from queuety.dispatch.handle import JobHandle
from queuety.dispatch.items import Item, draft_items, several
from queuety.dispatch.pending import PendingJob
from queuety.dispatch.spool import spooled
from queuety.jobs.job import Job
from queuety.jobs.options import DispatchOptions, JobRef, check_options, id_of_job
from queuety.threads import in_thread

Payload = dict[str, Any] | None


class Dispatching:
    _core: Core

    def dispatch(
        self,
        job: Job | str,
        payload: Payload = None,
        *,
        connection: object = None,
        **options: Unpack[DispatchOptions],
    ) -> JobHandle:
        """Write a job, or a handler's name with its payload. It is written when this returns."""
        drafted = draft(self._core, job, payload, check_options(options))
        return self._core.outbox.send(drafted, connection)

    async def adispatch(
        self,
        job: Job | str,
        payload: Payload = None,
        *,
        connection: object = None,
        **options: Unpack[DispatchOptions],
    ) -> JobHandle:
        drafted, outbox = draft(self._core, job, payload, check_options(options)), self._core.outbox
        return await outbox.awaited(connection, lambda joined: outbox.send(drafted, joined))

    def pending(self, job: Job | str, payload: Payload = None) -> PendingJob:
        """A job to give options to, and then dispatch."""
        return PendingJob(self._core, job, payload)

    def dispatch_sync(self, job: Job | str, payload: Payload = None) -> Any:
        """Run the job here and now, with no row and no middleware, and give its result."""
        return inline.run(self._core, job, payload)

    async def adispatch_sync(self, job: Job | str, payload: Payload = None) -> Any:
        return await inline.arun(self._core, job, payload)

    def batch(self, items: Iterable[Item], *, connection: object = None) -> list[int]:
        """Write any number of jobs, all or none, and give their ids in order."""
        with spooled(draft_items(self._core, several("a batch", items), {})) as spool:
            return self._core.outbox.send_batch(spool, connection)

    async def abatch(self, items: Iterable[Item], *, connection: object = None) -> list[int]:
        drafts, outbox = draft_items(self._core, several("a batch", items), {}), self._core.outbox
        with ExitStack() as stack:
            spool = await in_thread(lambda: stack.enter_context(spooled(drafts)))
            return await outbox.awaited(connection, lambda joined: outbox.send_batch(spool, joined))

    def chain(self, links: Iterable[Item]) -> Chain:
        """Jobs that run in turn, each once the one before has completed."""
        return Chain(self._core, links)

    def get_handle(self, job_id: JobRef) -> JobHandle:
        return JobHandle(self._core, id_of_job(job_id))
