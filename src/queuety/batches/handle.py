"""A tracked batch that has been written."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from queuety.batches.records import BatchRecord
from queuety.dispatch.items import Item, draft_items, several
from queuety.dispatch.spool import Spool, spooled
from queuety.errors import BatchNotFound, JobStateError
from queuety.jobs.drafts import Draft
from queuety.jobs.options import CheckedOptions
from queuety.jobs.owners import owner_of_current_job
from queuety.support.threads import async_twin, in_thread

if TYPE_CHECKING:
    from queuety.app import Queuety


@dataclass(frozen=True)
class BatchHandle:
    """A tracked batch that has been written, to look at, add to or cancel."""

    _app: Queuety = field(repr=False)
    id: int
    _options: CheckedOptions | None = field(default=None, repr=False, compare=False)  # if known
    _id_kind = "batch"

    def status(self) -> BatchRecord:
        """Its counts and status now. Raises `BatchNotFound` once it has been purged."""
        if record := self._app.find_batch(self.id):
            return record
        raise BatchNotFound(f"there is no batch {self.id}")

    def cancel(self) -> bool:
        """False if the batch had finished, or was cancelled already."""
        return self._app.cancel_batch(self.id)

    def add(self, jobs: Iterable[Item], *, connection: object = None) -> list[int]:
        """Write more members, all or none, and give their ids. The batch must be under way."""
        with self._drafted(jobs) as spool:
            return self._add(spool, connection)

    async def aadd(self, jobs: Iterable[Item], *, connection: object = None) -> list[int]:
        """`add`, without blocking the event loop."""
        if self._app._core.dispatcher.can_submit(connection):  # in one piece, as `abatch` does
            return await in_thread(lambda: self.add(jobs, connection=connection))
        with ExitStack() as stack:
            spool = await in_thread(lambda: stack.enter_context(self._drafted(jobs)))
            return await self._app._core.dispatcher.awaited(
                connection, lambda joined: self._add(spool, joined)
            )

    astatus = async_twin(status)
    acancel = async_twin(cancel)

    def _drafted(self, jobs: Iterable[Item]) -> AbstractContextManager[Spool]:
        from queuety.batches.operations import options_of

        core, options = self._app._core, self._options
        if options is None:
            options = core.store.read(options_of, self.id)
        drafts = draft_items(core, several("what is added to a batch", jobs), options)
        return spooled(map(tracked, drafts))

    def _add(self, spool: Spool, connection: object) -> list[int]:
        from queuety.batches.operations import add

        dispatcher = self._app._core.dispatcher
        return dispatcher.send_members(
            self.id, spool, connection, lambda tx: add(tx, self.id, spool.chunks())
        )


def tracked(draft: Draft) -> Draft:
    """The draft, if it can be a member or a callback of a batch."""
    draft.refuse_debounce("a tracked batch")
    return draft


def current_batch() -> BatchHandle:
    """The batch whose member or callback is running."""
    if owner := owner_of_current_job("batch", "batch-callback"):
        return BatchHandle(*owner)
    raise JobStateError("current_batch() works only in a member or a callback of a tracked batch")
