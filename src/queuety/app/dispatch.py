"""Every way to hand an app a job."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import Any, ParamSpec, Unpack

from queuety.core import Core
from queuety.dispatch.chain import Chain, HeadlessChain
from queuety.dispatch.drafting import draft
from queuety.dispatch.handle import JobHandle, R
from queuety.dispatch.items import Item, draft_items, several
from queuety.dispatch.pending import ConditionalJob, PendingJob, parts_of
from queuety.dispatch.spool import spooled
from queuety.jobs.drafts import Draft
from queuety.jobs.ids import JobRef, id_of_job
from queuety.jobs.job import Job
from queuety.jobs.options import DispatchOptions, check_options, overridden
from queuety.support.threads import in_thread

P = ParamSpec("P")
Payload = dict[str, Any] | None


class DispatchMethods:
    _core: Core

    def dispatch(
        self,
        job: Job | str | PendingJob[R],
        payload: Payload = None,
        *,
        connection: object = None,
        **options: Unpack[DispatchOptions],
    ) -> JobHandle[R]:
        """Write a job, or a handler's name with its payload. It is written when this returns."""
        drafted, connection = self._draft(job, payload, connection, options)
        return self._core.dispatcher.send(drafted, connection)

    async def adispatch(
        self,
        job: Job | str | PendingJob[R],
        payload: Payload = None,
        *,
        connection: object = None,
        **options: Unpack[DispatchOptions],
    ) -> JobHandle[R]:
        """`dispatch`, without blocking the event loop."""
        drafted, connection = self._draft(job, payload, connection, options)
        return await self._core.dispatcher.asend(drafted, connection)

    def pending(self, job: Job | str | PendingJob[R], payload: Payload = None) -> PendingJob[R]:
        """A job to give options to, and then dispatch."""
        parts = parts_of(job, payload)
        pending: PendingJob[R] = PendingJob(self._core, parts.job, parts.payload)
        pending._options |= parts.options
        return pending.using(parts.connection)

    def dispatch_sync(self, job: Job | str | PendingJob, payload: Payload = None) -> Any:
        """Run the job here and now, with no row and no middleware, and give its result."""
        from queuety.dispatch import inline

        return inline.run(self._core, *parts_of(job, payload)[:2])

    async def adispatch_sync(self, job: Job | str | PendingJob, payload: Payload = None) -> Any:
        """`dispatch_sync`, without blocking the event loop."""
        from queuety.dispatch import inline

        return await inline.arun(self._core, *parts_of(job, payload)[:2])

    def batch(self, items: Iterable[Item], *, connection: object = None) -> list[int]:
        """Write any number of jobs, all or none, and give their ids in order."""
        with spooled(draft_items(self._core, several("a batch", items), {})) as spool:
            return self._core.dispatcher.send_batch(spool, connection)

    async def abatch(self, items: Iterable[Item], *, connection: object = None) -> list[int]:
        """`batch`, without blocking the event loop."""
        if self._core.dispatcher.can_submit(connection):  # in one piece, which outlives the task
            return await in_thread(lambda: self.batch(items, connection=connection))
        drafts, dispatcher = (
            draft_items(self._core, several("a batch", items), {}),
            self._core.dispatcher,
        )
        with ExitStack() as stack:
            spool = await in_thread(lambda: stack.enter_context(spooled(drafts)))
            return await dispatcher.awaited(
                connection, lambda joined: dispatcher.send_batch(spool, joined)
            )

    def chain(self, links: Iterable[Item]) -> Chain:
        """Jobs that run in turn, each once the one before has completed."""
        return Chain(self._core, links)

    def get_handle(self, job_id: JobRef) -> JobHandle:
        """The handle of a job that any process dispatched. It may no longer exist."""
        return JobHandle(self._core, id_of_job(job_id))

    def _draft(
        self,
        job: Job | str | PendingJob,
        payload: object,
        connection: object,
        options: DispatchOptions,
    ) -> tuple[Draft, object]:
        """The draft and its connection. The keywords win over what a pending job was told."""
        if isinstance(job, Job) or not isinstance(job, PendingJob):  # the first test is quicker
            checked = check_options(options) if options else {}
            return draft(self._core, job, payload, checked), connection
        parts = parts_of(job, payload)
        drafted = draft(self._core, *parts[:2], overridden(parts.options, check_options(options)))
        return drafted, parts.connection if connection is None else connection

    def _conditional(self, job: Job | None) -> ConditionalJob:
        return ConditionalJob(self._core, job)

    def _chain_led_by(self, head: Callable[P, Job], links: Iterable[Item]) -> HeadlessChain[P]:
        return HeadlessChain(self._core, head, links)
