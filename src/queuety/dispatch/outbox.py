"""Where drafts become rows. Every dispatch passes here, so a fake or a tracer can stand in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from queuety import store
from queuety.dispatch.handle import JobHandle
from queuety.errors import DatabaseError, JobNotFound
from queuety.events import JobEvent
from queuety.jobs.drafts import Draft
from queuety.threads import in_thread

if TYPE_CHECKING:
    from queuety.core import Core
    from queuety.dispatch.spool import Spool
    from queuety.store.enqueue import Written
    from queuety.store.transaction import Transaction

T = TypeVar("T")


class Outbox:
    def __init__(self, core: Core) -> None:
        self._core = core

    def send(self, draft: Draft, connection: object) -> JobHandle:
        connection = self._transaction(connection)
        if not store.enqueue.is_simple(draft):
            return self._send_linked([draft], connection)
        opened, write = self._core.store, store.enqueue.enqueue_simple
        if connection is None:
            job_id = opened.write_statement(write, draft)
        else:
            job_id = opened.write_statement_on(connection, write, draft)
        self.announce([job_id], [draft], set())
        return JobHandle(self._core, job_id, connection=connection)

    def send_chain(self, links: Sequence[Draft], connection: object) -> JobHandle:
        return self._send_linked(links, self._transaction(connection))

    def send_batch(self, spool: Spool, connection: object) -> list[int]:
        if not spool.count:
            return []
        try:
            written = self._write(
                self._transaction(connection),
                lambda tx: store.enqueue.enqueue_chunks(tx, spool.chunks()),
                has_parents=spool.has_parents,
            )
        except JobNotFound as missing:
            position = next(at for at, draft in enumerate(spool) if missing.job_id in draft.after)
            raise JobNotFound(missing.job_id, f"item {position}: ") from None
        self.announce(written.ids, spool, written.duplicates)
        return written.ids

    def send_owned(
        self,
        kind: str,
        drafts: Iterable[Draft],
        connection: object,
        write: Callable[[Transaction], int],
        **about: Any,
    ) -> int:
        """For a tracked batch or a workflow: `write` stores it with its jobs, and gives its id.

        `kind`, `drafts` and `about` describe it to whatever stands in for the outbox.
        """
        return self._core.store.write_on(self._transaction(connection), write)

    def send_scheduled(
        self, draft: Draft, write: Callable[[Transaction], tuple[int, bool]]
    ) -> JobHandle:
        """`write` stores the job as its schedule's latest: its id, and whether that is a twin's."""
        if self._transaction(None) is not None:
            return self.send(draft, None)  # or workers would wait on the schedule until the commit
        job_id, duplicate = self._core.store.write(write)
        return JobHandle(self._core, job_id, duplicate=duplicate)

    async def awaited(self, connection: Any, send: Callable[[object], T]) -> T:
        """Call `send(connection)` without blocking the event loop."""
        if connection is None or connection is False:
            return await in_thread(lambda: send(connection))
        await in_thread(lambda: self._core.store)  # the first call imports SQLAlchemy
        return await store.callers.awaited(connection, send)

    def _transaction(self, connection: object) -> object:
        if connection is None and self._core.find_connection:
            return self._core.find_connection()
        return None if connection is False else connection

    def _send_linked(self, links: Sequence[Draft], connection: object) -> JobHandle:
        written = self._write(
            connection,
            lambda tx: store.enqueue.enqueue_chain(tx, links),
            has_parents=any(link.after for link in links),
        )
        self.announce(written.ids, links, written.duplicates)
        duplicate = bool(written.duplicates)
        return JobHandle(self._core, written.ids[0], duplicate=duplicate, connection=connection)

    def _write(
        self, connection: object, write: Callable[[Transaction], Written], *, has_parents: bool
    ) -> Written:
        written = self._core.store.write_on(connection, write)
        if has_parents and connection is None:
            with suppress(DatabaseError):  # the jobs are written, and any worker does this too
                for _ in range(0, len(written.ids), store.linking.SLICE):
                    if not self._core.store.write(store.linking.link_edges):
                        break
        return written

    def announce(self, ids: Sequence[int], drafts: Iterable[Draft], duplicates: set[int]) -> None:
        listeners = self._core.listeners
        if "dispatched" in listeners.by_event:
            for position, (job_id, draft) in enumerate(zip(ids, drafts, strict=False)):
                if position not in duplicates:
                    listeners.emit(JobEvent("dispatched", job_id, draft.handler, draft.queue))
