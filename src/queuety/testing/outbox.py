"""An outbox that records what it is given, and touches no database."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from queuety import JobHandle, JobStateError, JobStatus, Priority
from queuety.dispatch.outbox import Outbox
from queuety.jobs.drafts import Draft
from queuety.jobs.handlers import ClassHandler
from queuety.jobs.payloads import decode_json
from queuety.testing.fake import Fake
from queuety.testing.records import DispatchedBatch, DispatchedJob, DispatchedWorkflow, SentSignal

if TYPE_CHECKING:
    from queuety.core import Core
    from queuety.dispatch.spool import Spool
    from queuety.store.transaction import Transaction

T = TypeVar("T")

FIRST_ID = 2**52  # far past any real job, which a fake's id must never lead to


@contextmanager
def faking(core: Core) -> Iterator[Fake]:
    fake, real = Fake(), core.outbox
    core.outbox = _FakeOutbox(core, fake)
    try:
        with core.app.activate():
            yield fake
    finally:
        core.outbox = real


class _FakeOutbox(Outbox):
    def __init__(self, core: Core, fake: Fake) -> None:
        super().__init__(core)
        self._fake = fake
        self._ids = count(FIRST_ID)
        self._unique: dict[str | None, DispatchedJob] = {}

    def send(self, draft: Draft, connection: object) -> JobHandle:
        is_duplicate = draft.unique_key in self._unique
        return _FakeHandle(self._core, self._record(draft).id, duplicate=is_duplicate)

    def send_chain(self, links: Sequence[Draft], connection: object) -> JobHandle:
        if links[0].unique_key in self._unique:
            return self.send(links[0], connection)
        chain = [self._record(link) for link in links]
        self._fake.chains.append(chain)
        return _FakeHandle(self._core, chain[0].id)

    def send_batch(self, spool: Spool, connection: object) -> list[int]:
        if jobs := [self._record(draft) for draft in spool]:
            self._fake.batches.append(DispatchedBatch(jobs=jobs))
        return [job.id for job in jobs]

    def send_owned(
        self,
        kind: str,
        drafts: Iterable[Draft],
        connection: object,
        write: Callable[[Transaction], int],
        **about: Any,
    ) -> int:
        new_id, name = next(self._ids), about.get("name", "")
        if kind == "batch":
            jobs = [self._record(draft) for draft in drafts]
            self._fake.batches.append(DispatchedBatch(jobs=jobs, name=name, id=new_id))
        elif kind == "workflow":
            state = decode_json(about["state"])
            self._fake.workflows.append(DispatchedWorkflow(id=new_id, name=name, state=state))
        else:
            data = decode_json(about["data"])
            self._fake.signals.append(SentSignal(run_id=about["run_id"], name=name, data=data))
        return new_id

    def send_scheduled(self, draft: Draft, write: object) -> JobHandle:
        return self.send(draft, None)

    async def awaited(self, connection: Any, send: Callable[[object], T]) -> T:
        return send(None)

    def _record(self, draft: Draft) -> DispatchedJob:
        if twin := self._unique.get(draft.unique_key):
            return twin
        handler, payload = self._core.registry.find(draft.handler), decode_json(draft.payload)
        now = time.time() + self._core.clock_offset
        job = DispatchedJob(
            id=next(self._ids),
            handler=draft.handler,
            job=handler.restore(draft.payload) if isinstance(handler, ClassHandler) else payload,
            payload=payload,
            queue=draft.queue,
            priority=Priority(draft.priority),
            delay=draft.delay if draft.not_before is None else max(0, draft.not_before - now),
            max_attempts=draft.max_attempts,
            after=draft.after,
        )
        self._fake.jobs.append(job)
        if draft.unique_key:
            self._unique[draft.unique_key] = job
        return job


class _FakeHandle(JobHandle):
    _status = JobStatus.PENDING

    def status(self) -> JobStatus:
        return self._status

    def cancel(self) -> bool:
        was_pending, self._status = self._status is JobStatus.PENDING, JobStatus.CANCELLED
        return was_pending

    def _pauses(self, timeout: object) -> NoReturn:
        raise JobStateError("a job dispatched under app.fake() never runs, so it has no result")
