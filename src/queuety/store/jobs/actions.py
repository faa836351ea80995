"""Cancelling, burying, retrying and deleting jobs on request."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence, Set
from datetime import datetime

from queuety.errors import JobNotFound, JobStateError
from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.branch_tokens import CAUGHT
from queuety.store.cluster import controls, releases
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import (
    dependencies,
    dependency_linking,
    failures,
    newer_jobs,
    superseded,
    unique,
)
from queuety.store.jobs.outcomes import BURIED_BY_HAND
from queuety.store.jobs.state_change import StateChange, when_due
from queuety.store.jobs.states import LOCK_JOBS, PURGEABLE, JobRow, State, tier_of
from queuety.store.jobs.transition import apply
from queuety.store.limits import admission
from queuety.store.limits.admission import Applicant
from queuety.store.limits.wait_groups import Needs
from queuety.store.streams import deleting

_CAUGHT = "is a step whose function has gone on from its failure: fork the run to try it again"
SLICE = 1000


def lock(tx: Transaction, job_ids: Collection[int]) -> list[JobRow]:
    return [JobRow(*row) for row in tx.rows(LOCK_JOBS, ids=job_ids)]


def cancel(tx: Transaction, job_id: int) -> bool:
    return bool(cancel_all(tx, [_lock_one(tx, job_id)]))


def cancel_all(tx: Transaction, rows: Sequence[JobRow], note: str | None = None) -> int:
    """Cancel those that have not ended for good. A running one is asked to stop."""
    open_jobs = [job for job in rows if job.state not in PURGEABLE]
    idle = [job for job in open_jobs if job.state != State.PROCESSING]
    apply(tx, [StateChange(job, State.CANCELLED, note=note) for job in idle])
    _stop(tx, [job for job in open_jobs if job.state == State.PROCESSING], State.CANCELLED)
    return len(open_jobs)


def bury(tx: Transaction, job_id: int) -> None:
    job = _lock_one(tx, job_id)
    if State(job.state).is_finished:
        raise _wrong_state(job, "only a pending or processing job can be buried")
    if job.state == State.PROCESSING:
        _stop(tx, [job], State.BURIED)
    else:
        apply(tx, [StateChange(job, State.BURIED, failure=BURIED_BY_HAND)])


def retry(tx: Transaction, job_id: int) -> None:
    job = _lock_one(tx, job_id)
    if job.state not in (State.BURIED, State.CANCELLED):
        raise _wrong_state(job, "only a buried or cancelled job can be retried")
    if obstacle := retry_all(tx, [job]).get(job.id):
        raise JobStateError(f"job {job.id} {obstacle}")


def retry_all(tx: Transaction, rows: Sequence[JobRow]) -> dict[int, str]:
    """Retry buried or cancelled jobs. Gives those passed over, each with the reason."""
    wanted = {job.id for job in rows}
    keys = _unique_keys(tx, rows, wanted)
    twins = _twins(keys, unique.reserve(tx, set(keys.values())))
    unique.assign(tx, {key: job_id for job_id, key in keys.items() if job_id not in twins})
    passed_over = _obstacles(tx, rows, twins, wanted)
    retried = [job for job in rows if job.id not in passed_over]
    waiting = dependencies.waive_lost_parents(tx, [job.id for job in retried])
    states = {job.id: State.WAITING if job.id in waiting else State.READY for job in retried}
    changes = [StateChange(job, states[job.id], tx.now) for job in retried]
    stopping = unique.still_stopping(tx, set(keys.values()))
    for change in changes:
        if keys.get(change.job.id) in stopping:
            change.policy = unique.waiting_for_twin(change.job.policy, keys[change.job.id])
    apply(tx, changes)
    return passed_over


def retry_obstacles(tx: Transaction, rows: Sequence[JobRow], wanted: Set[int]) -> dict[int, str]:
    """Those that `retry_all` would pass over now, each with the reason.

    `wanted` has these jobs, and any that would be retried before them.
    """
    keys = _unique_keys(tx, rows, wanted)
    twins = _twins(keys, unique.live_holders(tx, set(keys.values())))
    return _obstacles(tx, rows, twins, wanted)


def _unique_keys(tx: Transaction, rows: Sequence[JobRow], wanted: Set[int]) -> dict[int, str]:
    """A job that will be passed over anyway must not keep its key from a twin."""
    blocking = _would_block(tx, [job for job in rows if job.options.unique_key], wanted)
    return {
        job.id: key for job in rows if (key := job.options.unique_key) and job.id not in blocking
    }


def _twins(keys: Mapping[int, str], holders: dict[str, int]) -> dict[int, int]:
    """For each job that cannot have its key, the job that has it or comes first for it."""
    for job_id, key in keys.items():
        holders.setdefault(key, job_id)
    return {job_id: holders[key] for job_id, key in keys.items() if holders[key] != job_id}


def _obstacles(
    tx: Transaction, rows: Sequence[JobRow], twins: Mapping[int, int], wanted: Set[int]
) -> dict[int, str]:
    found = {
        job_id: f"is unique, and its twin, job {twin}, is live" for job_id, twin in twins.items()
    }
    for job_id, successor in superseded.successors(tx, rows).items():
        found[job_id] = f"is debounced, and was superseded by {successor}"
    found |= {job.id: _CAUGHT for job in rows if job.branch_token == CAUGHT}
    return _would_block(tx, rows, wanted - found.keys()) | found


def _would_block(tx: Transaction, rows: Sequence[JobRow], retried: Set[int]) -> dict[int, str]:
    """Any other job may wait for a cancelled parent to be retried, since it holds up nobody."""
    in_sequences = [job.id for job in rows if job.options.sequence]
    return {
        job_id: "would hold up its sequence by waiting for a cancelled job, "
        f"so retry job {ancestor} first"
        for job_id, ancestor in dependencies.cancelled_ancestors(tx, in_sequences, retried).items()
    }


def run_now(tx: Transaction, job_id: int) -> None:
    job = _lock_one(tx, job_id)
    if job.state != State.DELAYED:
        raise _wrong_state(job, "only a job that is waiting for its time can be run now")
    apply(tx, [StateChange(job, State.READY, tx.now)])


def update_all(
    tx: Transaction,
    rows: Sequence[JobRow],
    queue: str | None,
    priority: int | None,
    delay: float | datetime | None,
) -> int:
    """Give pending jobs another queue, priority or delay. A held one asks for its limits anew."""
    due = delay.timestamp() if isinstance(delay, datetime) else delay and tx.now + delay
    due = tx.now if delay == 0 else due
    changes = []
    for job in rows:
        if job.options.unknown:  # which may bear on where the job belongs
            continue
        if job.state == State.WAITING:
            change = StateChange(job, State.WAITING, due)
        elif due is not None:
            change = when_due(job, due, tx.now)
        elif job.state == State.DELAYED:
            change = when_due(job, job.available_at, tx.now)
        else:
            change = StateChange(job, State.READY)
        change.queue, change.tier = queue, None if priority is None else tier_of(priority)
        changes.append(change)
    apply(tx, changes)
    return len(changes)


def delete(tx: Transaction, job_id: int) -> None:
    job = _lock_one(tx, job_id)
    if job.state == State.PROCESSING:
        raise _wrong_state(job, "cancel it first, and delete it once it has stopped")
    delete_all(tx, [job])


def delete_all(tx: Transaction, rows: Sequence[JobRow]) -> None:
    # A child must learn how its parent ended before the parent's row is gone.
    while dependency_linking.link_edges(tx):
        pass
    ids = [job.id for job in rows]
    apply(tx, [StateChange(job, None) for job in lock(tx, ids)])
    failures.forget(tx, ids)
    dependencies.forget(tx, ids)
    unique.forget(tx, ids)
    deleting.forget(tx, ids)


def _lock_one(tx: Transaction, job_id: int) -> JobRow:
    for job in lock(tx, [job_id]):
        if unknown := newer_jobs.unknown_owner(tx, job.owner):  # which we could not tell
            raise releases.refusal(f"job {job.id}", unknown)
        if job.owner != HOOK_OWNER:
            return job
    raise JobNotFound(job_id)


def _stop(tx: Transaction, running: Sequence[JobRow], state: State) -> None:
    dependencies.watch(tx, [job.id for job in running])
    for job in running:
        controls.request_stop(tx, job.id, state)
    holders = [
        Applicant((job.tier, job.id), Needs([unique.permit_while_stopping(key)]))
        for job in running
        if (key := job.options.unique_key)
    ]
    if holders:
        admission.review(tx, holders)


def _wrong_state(job: JobRow, rule: str) -> JobStateError:
    return JobStateError(f"job {job.id} is {State(job.state).status}: {rule}")
