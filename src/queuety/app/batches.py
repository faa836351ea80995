"""Tracked batches. What lies behind these methods is imported when first used."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from queuety.core import Core
from queuety.dispatch.items import Item
from queuety.jobs.ids import HasId, id_of_batch
from queuety.support import checks
from queuety.support.threads import async_twin

if TYPE_CHECKING:
    from queuety.batches.builder import PendingBatch
    from queuety.batches.records import BatchRecord


class BatchMethods:
    _core: Core

    def create_batch(self, items: Iterable[Item]) -> PendingBatch:
        """Jobs whose progress is counted, with callbacks for when they end."""
        from queuety.batches.builder import PendingBatch

        return PendingBatch(self._core, items)

    def find_batch(self, batch_id: int | HasId) -> BatchRecord | None:
        """The batch's counts and status, or None if there is no such batch."""
        from queuety.batches import operations

        return self._core.store.read(operations.find, id_of_batch(batch_id))

    def batches(self, limit: int = 100, *, before: int | HasId | None = None) -> list[BatchRecord]:
        """The newest batches. For the next page, give the last of them as `before`."""
        from queuety.batches import operations

        below = None if before is None else id_of_batch(before)
        return self._core.store.read(operations.newest, below, checks.count("limit", limit))

    def cancel_batch(self, batch_id: int | HasId) -> bool:
        """Cancel the members that have not ended. False if there were none, or this is a repeat."""
        return self._cancel_batch(id_of_batch(batch_id))

    afind_batch = async_twin(find_batch)
    abatches = async_twin(batches)
    acancel_batch = async_twin(cancel_batch)

    def _cancel_batch(self, batch_id: int, most_members: int | None = None) -> bool:
        from queuety.batches import operations
        from queuety.store.jobs.bulk_cancel import continue_bulk_cancels

        cancelled = self._core.store.write(operations.cancel, batch_id, most_members)
        while cancelled and continue_bulk_cancels(self._core.store):
            pass
        return cancelled
