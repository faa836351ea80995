"""A dispatcher that records what it is given, and touches no database."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from queuety.dispatch.dispatcher import Dispatcher
from queuety.dispatch.fake.assertions import Fake
from queuety.dispatch.fake.records import (
    DispatchedBatch,
    DispatchedJob,
    DispatchedWorkflow,
    SentSignal,
)
from queuety.dispatch.handle import JobHandle
from queuety.dispatch.protocol import DispatchCore
from queuety.errors import JobStateError
from queuety.jobs.drafts import Draft
from queuety.jobs.handlers import ClassHandler
from queuety.jobs.options import Priority
from queuety.jobs.policy import Debounce, decode_policy
from queuety.jobs.records import JobStatus
from queuety.serialization import decode_json, decode_payload

if TYPE_CHECKING:
    from queuety.dispatch.spool import Spool
    from queuety.store.db.transaction import Transaction

T = TypeVar("T")

FIRST_ID = 2**52  # far past any real job, which a fake's id must never lead to


@contextmanager
def faking(core: DispatchCore) -> Iterator[Fake]:
    fake, real = Fake(), core.dispatcher
    core.dispatcher = _FakeDispatcher(core, fake)
    try:
        with core.app.activate():
            yield fake
    finally:
        core.dispatcher = real


class _FakeDispatcher(Dispatcher):
    def __init__(self, core: DispatchCore, fake: Fake) -> None:
        super().__init__(core)
        self._fake = fake
        self._ids = count(FIRST_ID)
        self._unique: dict[str | None, DispatchedJob] = {}
        self._debounced: dict[str | None, DispatchedJob] = {}

    def send(self, draft: Draft, connection: object) -> JobHandle:
        is_duplicate = draft.unique_key in self._unique or _debounce_key(draft) in self._debounced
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
            signal = SentSignal(**about | {"data": decode_json(about["data"])})
            used = ((sent.run_id, sent.key) for sent in self._fake.signals)
            if signal.key is None or (signal.run_id, signal.key) not in used:
                self._fake.signals.append(signal)
        return new_id

    def send_members(
        self, batch_id: int, spool: Spool, connection: object, write: object
    ) -> list[int]:
        jobs = [self._record(draft) for draft in spool]
        for batch in self._fake.batches:
            if batch.id == batch_id:
                batch.jobs.extend(jobs)
        return [job.id for job in jobs]

    def send_scheduled(self, draft: Draft, write: object) -> JobHandle:
        return self.send(draft, None)

    def can_submit(self, connection: object) -> bool:
        return False

    async def awaited(self, connection: Any, send: Callable[[object], T]) -> T:
        return send(None)

    def _record(self, draft: Draft) -> DispatchedJob:
        if twin := self._unique.get(draft.unique_key):
            return twin
        handler = self._core.registry.find(draft.handler)
        payload = decode_payload(self._core.registry.keyring.plain(draft.payload))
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
            tags=dict(decode_policy(draft.policy).tags or ()),
            expires_after=_expiry_of(draft),
            keep_for=decode_policy(draft.policy).keep_for,
        )
        if debounce := draft.debounce:
            return self._record_debounced(job, debounce)
        self._fake.jobs.append(job)
        if draft.unique_key:
            self._unique[draft.unique_key] = job
        return job

    def _record_debounced(self, job: DispatchedJob, debounce: Debounce) -> DispatchedJob:
        job = replace(job, delay=max(job.delay, min(debounce.wait, debounce.most or debounce.wait)))
        twin, recorded = self._debounced.get(debounce.keys[0]), self._fake.jobs
        if twin and twin in recorded:
            job = recorded[recorded.index(twin)] = replace(job, id=twin.id)
        else:
            recorded.append(job)
        self._debounced[debounce.keys[0]] = job
        return job


def _debounce_key(draft: Draft) -> str | None:
    return draft.debounce.keys[0] if draft.debounce else None


def _expiry_of(draft: Draft) -> float | datetime | None:
    policy = decode_policy(draft.policy)
    if policy.expires_at is None:
        return policy.expires_after
    return datetime.fromtimestamp(policy.expires_at, UTC)


class _FakeHandle(JobHandle):
    _status = JobStatus.PENDING

    def status(self) -> JobStatus:
        return self._status

    def cancel(self) -> bool:
        was_pending, self._status = self._status is JobStatus.PENDING, JobStatus.CANCELLED
        return was_pending

    def _pauses(self, timeout: object) -> NoReturn:
        raise JobStateError("a job dispatched under app.fake() never runs, so it has no result")

    def _stream_store(self) -> NoReturn:
        raise JobStateError("a job dispatched under app.fake() never runs, so it has no stream")
