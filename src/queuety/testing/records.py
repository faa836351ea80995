"""What a fake has recorded."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, TypeAlias

from queuety import Job, Priority, checks
from queuety.jobs.handlers import names_of
from queuety.jobs.payloads import decode_json, encode_job

Expected: TypeAlias = type[Job] | Job | str


@dataclass(frozen=True, kw_only=True)
class DispatchedJob:
    id: int
    handler: str
    job: Any  # as a worker would rebuild it: an instance of its class, or a handler's payload
    payload: dict[str, Any]
    queue: str
    priority: Priority
    delay: float
    max_attempts: int
    after: tuple[int, ...]

    def is_a(self, expected: Expected) -> bool:
        """Whether it has this name, is of this class, or has the payload of this job."""
        if isinstance(expected, Job):
            payload = decode_json(encode_job(expected, 2**63))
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
    jobs: list[DispatchedJob]
    name: str | None = None
    id: int | None = field(default=None, repr=False)  # only a tracked batch has one

    def __str__(self) -> str:
        label = f"the batch {self.name!r}" if self.name else "a batch"
        return f"{label} of {listed(self.jobs, ', ')}"


@dataclass(frozen=True, kw_only=True)
class DispatchedWorkflow:
    id: int
    name: str
    state: dict[str, Any]

    def __str__(self) -> str:
        return f"the workflow {self.name!r} with {self.state!r:.500}"


@dataclass(frozen=True, kw_only=True)
class SentSignal:
    run_id: int
    name: str
    data: Any

    def __str__(self) -> str:
        return f"the signal {self.name!r} to run {self.run_id} with {self.data!r:.500}"


def listed(items: list[Any], separator: str, most: int = 20) -> str:
    rest = [f"and {len(items) - most} more"] if len(items) > most else []
    return separator.join([*map(str, items[:most]), *rest]) or "nothing"
