"""What a fake has recorded."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeAlias

from queuety.dispatch.function import JobFunction
from queuety.dispatch.pending import PendingJob
from queuety.jobs.calls import call_class_of
from queuety.jobs.handlers import names_of
from queuety.jobs.job import Job
from queuety.jobs.options import Priority
from queuety.serialization import decode_payload, encode_job
from queuety.support import checks

MOST_LISTED = 20

Expected: TypeAlias = type[Job] | Job | str | JobFunction[..., Any, Any] | PendingJob


def as_class_or_job(expected: Expected) -> Any:
    """A function stands for its class, and a pending job for the job that it holds."""
    if isinstance(expected, PendingJob):
        expected._accounted_for = True
        if isinstance(expected._job, Job):
            return expected._job
    return call_class_of(expected) or expected


@dataclass(frozen=True, kw_only=True)
class DispatchedJob:
    """A job that a fake recorded, with the options that it would have had."""

    id: int
    handler: str
    job: Any  # as a worker would rebuild it: an instance of its class, or a handler's payload
    payload: dict[str, Any]
    queue: str
    priority: Priority
    delay: float
    max_attempts: int
    after: tuple[int, ...]
    tags: dict[str, str | int] = field(default_factory=dict)
    expires_after: float | datetime | None = None
    keep_for: float | None = None
    _id_kind = "job"

    def is_a(self, expected: Expected) -> bool:
        """Whether it has this name, is of this class, or has the payload of this job."""
        expected = as_class_or_job(expected)
        if isinstance(expected, Job):
            payload = decode_payload(encode_job(expected, 2**63, None))
            return self.is_a(type(expected)) and (self.job == expected or self.payload == payload)
        if isinstance(expected, type) and issubclass(expected, Job):
            return self.handler == names_of(expected)[0]
        if not isinstance(expected, str):
            raise checks.refusal("what to look for", "a job class, a job or a name", expected)
        return self.handler == expected

    def __str__(self) -> str:
        fields = ", ".join(f"{name}={value!r:.200}" for name, value in self.payload.items())
        delay = f" in {self.delay:g} s" if self.delay else ""
        return f"{self.handler}({fields}) on {self.queue!r}{delay}"


@dataclass(frozen=True, kw_only=True)
class DispatchedBatch:
    """A batch that a fake recorded, tracked or not."""

    jobs: list[DispatchedJob]
    name: str | None = None
    id: int | None = field(default=None, repr=False)  # only a tracked batch has one
    _id_kind = "batch"

    def __str__(self) -> str:
        label = f"the batch {self.name!r}" if self.name else "a batch"
        return f"{label} of {listed(self.jobs, ', ')}"


@dataclass(frozen=True, kw_only=True)
class DispatchedWorkflow:
    """A run that a fake recorded, with its first state."""

    id: int
    name: str
    state: dict[str, Any]
    _id_kind = "run"

    def __str__(self) -> str:
        return f"the workflow {self.name!r} with {self.state!r:.500}"


@dataclass(frozen=True, kw_only=True)
class SentSignal:
    """A signal that a fake recorded."""

    run_id: int
    name: str
    data: Any
    key: str | None = None
    wait: str | None = None

    def __str__(self) -> str:
        return f"the signal {self.name!r} to run {self.run_id} with {self.data!r:.500}"


def listed(items: list[Any], separator: str) -> str:
    rest = [f"and {len(items) - MOST_LISTED} more"] if len(items) > MOST_LISTED else []
    return separator.join([*map(str, items[:MOST_LISTED]), *rest]) or "nothing"
