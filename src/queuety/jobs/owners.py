"""Finding the batch or the run that the running job serves."""

from __future__ import annotations

from typing import TYPE_CHECKING

from queuety.jobs.context import running_job

if TYPE_CHECKING:
    from queuety.app import Queuety


def owner_of_current_job(*kinds: str) -> tuple[Queuety, int] | None:
    job = running_job.get()
    owner = getattr(getattr(job, "assignment", None), "owner", None) or ""
    kind, _, number = owner.partition(":")
    return (job.app, int(number)) if job and kind in kinds else None
