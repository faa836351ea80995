"""Finding the batch or the run that the running job serves."""

from __future__ import annotations

from typing import TYPE_CHECKING

from queuety.jobs.context import running_job
from queuety.jobs.ids import owner_id

if TYPE_CHECKING:
    from queuety.app import Queuety


def owner_of_current_job(*kinds: str) -> tuple[Queuety, int] | None:
    job = running_job.get()
    found = owner_id(getattr(getattr(job, "assignment", None), "owner", None), *kinds)
    return (job.app, found) if job and found is not None else None
