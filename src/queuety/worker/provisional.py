"""Giving a job its handler's options, when whoever dispatched it did not know them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import asdict

from queuety.errors import PayloadError, UnknownHandler
from queuety.jobs.attempts import Assignment, Ending, Failure, Outcome
from queuety.jobs.drafts import make_policy
from queuety.jobs.handlers import ClassHandler
from queuety.jobs.policy import decode_policy

if TYPE_CHECKING:
    from queuety.core import Core

# Too late for these: the job is in its queue already, and may have twins.
_DISPATCH_ONLY = ("unique", "unique_for")
_SPENT = ("provisional", "unknown_since")


def settle(core: Core, job: Assignment) -> Outcome:
    try:
        policy, max_attempts = _merged_options(core, job)
    except UnknownHandler:
        return Outcome(job.id, job.claim, Ending.UNKNOWN)
    except (Exception, SystemExit) as error:  # users' code: an import, a constructor, a property
        return Outcome(job.id, job.claim, Ending.FAILED, failure=Failure.of(error))
    return Outcome(job.id, job.claim, Ending.HANDED_BACK, policy=policy, max_attempts=max_attempts)


def _merged_options(core: Core, job: Assignment) -> tuple[str, int]:
    stored = decode_policy(job.policy)
    if stored.damage:
        raise PayloadError(f"the stored options are corrupt: {stored.damage}")
    handler = core.registry.resolve(job.handler)
    restored = handler.restore(job.payload) if isinstance(handler, ClassHandler) else None
    declared = {n: v for n, v in handler.options(restored).items() if n not in _DISPATCH_ONLY}
    said = {n: v for n, v in asdict(stored).items() if v not in (None, ()) and v is not False}
    options = {**declared, **{name: value for name, value in said.items() if name not in _SPENT}}
    policy = make_policy(job.handler, options).encode_replacement()
    return policy, options.get("max_attempts", job.max_attempts)
