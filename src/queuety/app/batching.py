"""Tracked batches. What lies behind these methods is imported when first used."""

from __future__ import annotations

from collections.abc import Iterable

from queuety import checks
from queuety.batches.builder import PendingBatch
from queuety.batches.records import BatchRecord
from queuety.core import Core
from queuety.dispatch.items import Item
from queuety.jobs.options import HasId
from queuety.owning import owner_id
from queuety.threads import in_thread


class Batching:
    _core: Core

    def create_batch(self, items: Iterable[Item]) -> PendingBatch:
        """Jobs whose progress is counted, with callbacks for when they end."""
        return PendingBatch(self._core, items)

    def find_batch(self, batch_id: int | HasId) -> BatchRecord | None:
        from queuety.batches import managing

        return self._core.store.read(managing.find, owner_id("a batch", batch_id))

    async def afind_batch(self, batch_id: int | HasId) -> BatchRecord | None:
        return await in_thread(lambda: self.find_batch(batch_id))

    def batches(self, limit: int = 100, *, before: int | HasId | None = None) -> list[BatchRecord]:
        """The newest batches. For the next page, give the last of them as `before`."""
        from queuety.batches import managing

        below = None if before is None else owner_id("before", before)
        return self._core.store.read(managing.newest, below, checks.count("limit", limit))

    def cancel_batch(self, batch_id: int | HasId) -> bool:
        """Cancel the members that have not ended. False if there were none, or this is a repeat."""
        from queuety.batches import managing
        from queuety.store.recalls import do_owed

        cancelled = self._core.store.write(managing.cancel, owner_id("a batch", batch_id))
        while cancelled and do_owed(self._core.store):
            pass
        return cancelled
