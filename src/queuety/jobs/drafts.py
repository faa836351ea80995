"""A job that has been checked and encoded, and is ready to be written."""

from __future__ import annotations

from datetime import datetime
from hashlib import sha256

import msgspec

from queuety.errors import OptionError
from queuety.jobs.options import CheckedOptions, Priority
from queuety.jobs.payloads import canonical
from queuety.jobs.policy import Policy


class Draft(msgspec.Struct, array_like=True, gc=False):
    handler: str
    payload: str
    queue: str
    priority: int
    max_attempts: int
    policy: str | None = None
    delay: float = 0
    not_before: float | None = None
    after: tuple[int, ...] = ()
    unique_key: str | None = None
    gate: str | None = None  # the first limit it has to pass
    owner: str | None = None  # "kind:id" of whatever is told when the job ends
    tag: str | None = None  # the owner's own note on the job


def make_draft(handler: str, payload: str, options: CheckedOptions, max_attempts: int) -> Draft:
    """`options` are merged already, and may hold any field of `Policy` too."""
    draft = Draft(
        handler,
        payload,
        options.get("queue", "default"),
        options.get("priority", _NORMAL),
        options.get("max_attempts", max_attempts),
    )
    if not options.keys() <= _ROW_OPTIONS:
        _add_policy(draft, options)
        delay = options.get("delay", 0)
        if isinstance(delay, datetime):
            draft.not_before = delay.timestamp()
        else:
            draft.delay = delay
        draft.after = options.get("after", ())
    return draft


def make_policy(handler: str, options: CheckedOptions) -> Policy:
    if "concurrency_limit" in options and "concurrency_group" not in options:
        raise OptionError(f"{handler}: concurrency_limit needs a concurrency_group to count in")
    fields = {name: value for name, value in options.items() if name in _POLICY_FIELDS}
    if not options.get("provisional"):
        fields.pop("max_attempts", None)
    return Policy(**fields)


def _add_policy(draft: Draft, options: CheckedOptions) -> None:
    if unique := options.get("unique", "unique_for" in options):
        identity = canonical(draft.payload) if unique is True else b"key " + ascii(unique).encode()
        draft.unique_key = sha256(draft.handler.encode() + b"\0" + identity).hexdigest()
        options = {**options, "unique_key": draft.unique_key}
    policy = make_policy(draft.handler, options)
    draft.policy = policy.encode()
    if policy.rate_limit or policy.concurrency_limit:
        draft.gate = policy.demands(draft.handler, draft.queue, {})[0].gate


_NORMAL = Priority.NORMAL.value
_ROW_OPTIONS = frozenset({"queue", "priority", "max_attempts"})
_POLICY_FIELDS = frozenset(Policy.__struct_fields__)
