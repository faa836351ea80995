"""The options that a worker of 0.1.0 would ignore, and that are refused while one is live."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from queuety.jobs.drafts import Draft
from queuety.jobs.policy import PLAIN, decode_policy
from queuety.store.cluster import releases
from queuety.store.db.transaction import Transaction

# By field of `Policy`: the option as users know it, and what such a worker would do.
_HARMS = {
    "rate_limits": ("a list for rate_limit", "ignore those limits"),
    "concurrency_limits": ("concurrency_limits", "ignore those limits"),
    "debounce": ("debounce_for", "run a job beside its successor"),
    "sequence_key": ("sequence_key", "run the jobs out of order, and never start the next"),
    "tags": ("tags", "not pass them on to the jobs that a job dispatches"),
    "chunk_size": ("handle_many", "fail its jobs, or run them one at a time"),
    "fair_key": ("fair_key", "serve one key for as long as it has jobs, and starve the rest"),
    "expires_after": ("expires_after", "run the job after it has expired"),
    "expires_at": ("expires_after", "run the job after it has expired"),
    "encrypted": ("a secret", "take its placeholder for the value, or store it in plain text"),
    "keep_for": ("keep_for", "purge the job after retention_days"),
}


def is_guarded(draft: Draft) -> bool:
    """Whether it must pass `check`, and so cannot be written by a single statement."""
    return draft.policy is not None and _harm_of(draft.policy) is not None


def check(tx: Transaction, drafts: Iterable[Draft]) -> None:
    """For what a user asks to have written. A worker must not be stopped in mid-cycle."""
    for draft in drafts:
        if draft.policy and (harm := _harm_of(draft.policy)):
            releases.require_upgraded_workers(tx, *harm)
            return


@lru_cache(maxsize=1024)
def _harm_of(policy: str) -> tuple[str, str] | None:
    options = decode_policy(policy)
    used = (field for field in _HARMS if getattr(options, field) != getattr(PLAIN, field))
    return next((_HARMS[field] for field in used), None)
