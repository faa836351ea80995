"""Giving a job its handler's options, when whoever dispatched it did not know them."""

from __future__ import annotations

from msgspec.structs import asdict

from queuety.errors import PayloadError, QueuetyError
from queuety.jobs.attempts import Assignment, Ending, Failure, Outcome
from queuety.jobs.drafts import make_policy, merged_options
from queuety.jobs.handlers import ClassHandler, Handler, NamedHandler
from queuety.jobs.policy import decode_policy
from queuety.jobs.registry import Registry
from queuety.serialization import decode_payload, dump_job
from queuety.serialization.encryption import hidden_in

# Too late for these: the job is in its queue already, and may have twins.
_DISPATCH_ONLY = ("unique", "unique_for")
_SPENT = ("provisional", "unknown_since")


def settle(job: Assignment, handler: Handler) -> Outcome:
    """Hand the job back with its options. For a class, this runs a constructor and properties."""
    restored = handler.restore(job.payload) if isinstance(handler, ClassHandler) else None
    declared = {n: v for n, v in handler.options(restored).items() if n not in _DISPATCH_ONLY}
    stored = asdict(decode_policy(job.policy))
    said = {n: v for n, v in stored.items() if v not in (None, ()) and v is not False}
    given = {name: value for name, value in said.items() if name not in _SPENT}
    if fields := declared.get("tag_fields"):
        secret = _secret_fields(handler, restored, job.payload)
        declared["tag_fields"] = [name for name in fields if name not in secret]
    options = merged_options(declared, given, job.payload, None)
    if (since := stored["unknown_since"]) and isinstance(options.get("expires_after"), int | float):
        # Waiting for a deploy has overwritten the due time that the duration counts from.
        options.setdefault("expires_at", since + options["expires_after"])
    if "debounce" in options:  # which a dispatch chose, and no sequence can hold
        options = {n: v for n, v in options.items() if not n.startswith("sequence_")}
    if "sequence_key" in options and "chunk_size" in options:  # too late to refuse
        options["chunk_size"] = 1
    policy = make_policy(job.handler, options).encode_replacement()
    max_attempts = options.get("max_attempts", job.max_attempts)
    return Outcome(job.id, job.claim, Ending.HANDED_BACK, policy=policy, max_attempts=max_attempts)


def _secret_fields(handler: Handler, job: object, payload: str) -> set[str | int]:
    """Whoever dispatched it could not encrypt them, and they must not become tags."""
    if isinstance(handler, NamedHandler) and handler.has_secret_fields:
        marked = handler.secrets.marked_dict(decode_payload(payload))
    else:
        marked = dump_job(job) if isinstance(handler, ClassHandler) else None
    return {path[0] for path, _ in hidden_in(marked) if path}


def settle_in_supervisor(job: Assignment, registry: Registry) -> Outcome | None:
    """None if it would take users' code, which only an executor may run."""
    try:
        if damage := decode_policy(job.policy).damage:
            raise PayloadError(f"the stored options are corrupt: {damage}")
        handler = registry.cached(job.handler)
        return settle(job, handler) if isinstance(handler, NamedHandler) else None
    except QueuetyError as error:
        return Outcome(job.id, job.claim, Ending.FAILED, failure=Failure.of(error))
