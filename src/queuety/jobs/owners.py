"""A job's owner: the batch or the run that it serves, stored as "kind:id"."""

from __future__ import annotations

from typing import TYPE_CHECKING

from queuety.jobs.context import running_job

if TYPE_CHECKING:
    from queuety.app import Queuety


def owner_id(owner: str | None, *kinds: str) -> int | None:
    """None unless the owner is of one of these kinds."""
    kind, _, number = (owner or "").partition(":")
    return int(number) if kind in kinds else None


def is_run(owner: str | None) -> bool:
    return owner_id(owner, "workflow") is not None


def owner_of_current_job(*kinds: str) -> tuple[Queuety, int] | None:
    job = running_job.get()
    found = owner_id(getattr(getattr(job, "assignment", None), "owner", None), *kinds)
    return (job.app, found) if job and found is not None else None
