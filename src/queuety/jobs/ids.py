"""Getting an id from whatever the caller holds: a number, a handle or a record.

Jobs, batches and runs are numbered apart, so the id of one names some unrelated one of the others.
Each class of ours that has an `id` says in `_id_kind` what it numbers.
"""

from __future__ import annotations

from typing import Protocol, TypeAlias

from queuety.errors import OptionError
from queuety.support import checks


class HasId(Protocol):
    @property
    def id(self) -> int: ...


JobRef: TypeAlias = int | HasId


def id_of_job(job: object) -> int:
    return _id_of("job", job)


def id_of_batch(batch: object) -> int:
    return _id_of("batch", batch)


def id_of_run(run: object) -> int:
    return _id_of("run", run)


def id_of_worker(worker: object) -> int:
    return _id_of("worker", worker)


def _id_of(kind: str, value: object) -> int:
    found_kind = getattr(type(value), "_id_kind", kind)
    if found_kind != kind:
        name = type(value).__name__
        problem = "is only a payload" if found_kind == "payload" else f"is not a {kind}"
        raise OptionError(f"a {name} {problem}: give the handle or the id of a dispatched {kind}")
    found = getattr(value, "id", value)
    if isinstance(found, bool) or not isinstance(found, int) or not -(2**63) <= found < 2**63:
        raise checks.refusal(f"a {kind}", "an id or a handle", value)
    return found


def owner_id(owner: str | None, *kinds: str) -> int | None:
    """A job's owner is stored as "kind:id". None unless it is of one of these kinds."""
    kind, _, number = (owner or "").partition(":")
    return int(number) if kind in kinds else None


def is_run(owner: str | None) -> bool:
    return owner_id(owner, "workflow") is not None
