"""A run that has been written."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from queuety.errors import JobStateError
from queuety.owning import owner_of_current_job
from queuety.workflows.records import WorkflowRecord

if TYPE_CHECKING:
    from queuety.app import Queuety


@dataclass(frozen=True)
class WorkflowHandle:
    _app: Queuety = field(repr=False)
    id: int
    duplicate: bool = field(default=False, compare=False)  # its idempotency key was in use

    def status(self) -> WorkflowRecord:
        return self._app.workflow_status(self.id)

    def cancel(self) -> bool:
        """False if the run had completed, or was cancelled already."""
        return self._app.cancel_workflow(self.id)


def current_workflow() -> WorkflowHandle:
    """The run whose step or compensation is running."""
    if owner := owner_of_current_job("workflow"):
        return WorkflowHandle(*owner)
    raise JobStateError("current_workflow() works only in a step of a workflow")
