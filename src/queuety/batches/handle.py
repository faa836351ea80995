"""A tracked batch that has been written."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from queuety.batches.records import BatchRecord
from queuety.errors import BatchNotFound, JobStateError
from queuety.owning import owner_of_current_job

if TYPE_CHECKING:
    from queuety.app import Queuety


@dataclass(frozen=True)
class BatchHandle:
    _app: Queuety = field(repr=False)
    id: int

    def status(self) -> BatchRecord:
        if record := self._app.find_batch(self.id):
            return record
        raise BatchNotFound(f"there is no batch {self.id}")

    def cancel(self) -> bool:
        """False if the batch had finished, or was cancelled already."""
        return self._app.cancel_batch(self.id)


def current_batch() -> BatchHandle:
    """The batch whose member or callback is running."""
    if owner := owner_of_current_job("batch", "batch-callback"):
        return BatchHandle(*owner)
    raise JobStateError("current_batch() works only in a member or a callback of a tracked batch")
