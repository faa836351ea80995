"""Where drafts become rows. Every dispatch passes here, so a fake or a tracer can stand in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from queuety.dispatch.group_commit import GroupCommit, can_share
from queuety.dispatch.handle import JobHandle
from queuety.dispatch.protocol import DispatchCore
from queuety.dispatch.submission import Submission
from queuety.errors import DatabaseError, JobNotFound
from queuety.events.listeners import JobEvent
from queuety.jobs.drafts import Draft
from queuety.support.threads import in_thread

if TYPE_CHECKING:
    from queuety.dispatch.spool import Spool
    from queuety.store.db.transaction import Transaction
    from queuety.store.jobs.enqueue import Written

T = TypeVar("T")
WriteJobs: TypeAlias = Callable[["Transaction"], "Written"]


class Dispatcher:
    def __init__(self, core: DispatchCore) -> None:
        self._core = core
        self._group_commit = GroupCommit(core)

    def send(self, draft: Draft, connection: object) -> JobHandle:
        connection, store = self._transaction(connection), self._core.store
        if connection is None and can_share(draft) and self._may_use_other_threads():
            job_id = self._group_commit.write(store, draft)
        elif store.is_simple(draft):
            job_id = store.enqueue_simple(draft, connection)
        elif connection is None and draft.unique_key and not draft.after:
            return self._first_handle(store.enqueue_unique(draft), [draft], None)
        else:
            return self._send_linked([draft], connection)
        return self._announced(job_id, draft, connection)

    async def asend(self, draft: Draft, connection: object) -> JobHandle:
        if self.can_submit(connection) and can_share(draft):
            return await self.submit(draft).aresult()
        return await self.awaited(connection, lambda joined: self.send(draft, joined))

    def can_submit(self, connection: object) -> bool:
        """Whether it is known, without blocking, that a dispatch would join no transaction."""
        return connection is False or (connection is None and not self._core.find_connection)

    def submit(self, draft: Draft) -> Submission:
        """Start to write a job that `can_share`, in a transaction of ours."""
        group, position = self._group_commit.join(draft)
        return Submission(
            group,
            lambda: self._announced(group.id_at(position), draft, None),
            has_listeners="dispatched" in self._core.listeners.by_event,
        )

    def send_chain(self, links: Sequence[Draft], connection: object) -> JobHandle:
        return self._send_linked(links, self._transaction(connection))

    def send_batch(self, spool: Spool, connection: object) -> list[int]:
        if not spool.count:
            return []
        try:
            written = self._write(
                self._transaction(connection),
                lambda tx: self._core.store.enqueue_chunks(tx, spool.chunks()),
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

        `kind`, `drafts` and `about` describe it to whatever stands in for the dispatcher.
        """
        return self._core.store.write_on(self._transaction(connection), write)

    def send_members(
        self,
        batch_id: int,
        spool: Spool,
        connection: object,
        write: WriteJobs,
    ) -> list[int]:
        """`write` adds the jobs to a tracked batch."""
        written = self._write(self._transaction(connection), write, has_parents=spool.has_parents)
        self.announce(written.ids, spool, written.duplicates)
        return written.ids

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
        store = await in_thread(lambda: self._core.store)  # the first call imports SQLAlchemy
        return await store.adapter_for(connection).run(send)

    def _transaction(self, connection: object) -> object:
        if connection is None and self._core.find_connection:
            return self._core.find_connection()
        return None if connection is False else connection

    def _may_use_other_threads(self) -> bool:
        return True

    def _announced(self, job_id: int, draft: Draft, connection: object) -> JobHandle:
        self.announce([job_id], [draft], set())
        return JobHandle(self._core, job_id, connection=connection)

    def _send_linked(self, links: Sequence[Draft], connection: object) -> JobHandle:
        written = self._write(
            connection,
            lambda tx: self._core.store.enqueue_chain(tx, links),
            has_parents=any(link.after for link in links),
        )
        return self._first_handle(written, links, connection)

    def _first_handle(
        self, written: Written, links: Sequence[Draft], connection: object
    ) -> JobHandle:
        self.announce(written.ids, links, written.duplicates)
        duplicate = bool(written.duplicates)
        return JobHandle(self._core, written.ids[0], duplicate=duplicate, connection=connection)

    def _write(self, connection: object, write: WriteJobs, *, has_parents: bool) -> Written:
        written = self._core.store.write_on(connection, write)
        if has_parents and connection is None:
            with suppress(DatabaseError):  # the jobs are written, and any worker does this too
                self._core.store.link_dependencies(len(written.ids))
        return written

    def announce(self, ids: Sequence[int], drafts: Iterable[Draft], duplicates: set[int]) -> None:
        listeners = self._core.listeners
        if "dispatched" in listeners.by_event:
            for position, (job_id, draft) in enumerate(zip(ids, drafts, strict=False)):
                if position not in duplicates:
                    event = JobEvent("dispatched", job_id, draft.handler, draft.queue)
                    listeners.emit(event._with_payload(draft.payload))
