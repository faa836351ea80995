"""What batches and workflows share: their ids, and finding the one that the running job serves."""

from __future__ import annotations

from typing import TYPE_CHECKING

from queuety import checks
from queuety.context import running_job
from queuety.errors import OptionError

if TYPE_CHECKING:
    from queuety.app import Queuety


def owner_id(what: str, value: object) -> int:
    try:
        return checks.job_id(value)
    except OptionError:
        raise checks.refusal(what, "an id or a handle", value) from None


def owner_of_current_job(*kinds: str) -> tuple[Queuety, int] | None:
    job = running_job.get()
    owner = getattr(getattr(job, "assignment", None), "owner", None) or ""
    kind, _, number = owner.partition(":")
    return (job.app, int(number)) if job and kind in kinds else None
