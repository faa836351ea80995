"""What people do to jobs by hand."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from queuety.errors import JobNotFound, JobStateError
from queuety.jobs.attempts import HOOK_OWNER
from queuety.store import controls, dependencies, failures, lines, linking, unique
from queuety.store.moves import Move
from queuety.store.outcomes import BURIED_BY_HAND
from queuety.store.sql import seconds
from queuety.store.states import LOCK_JOBS, JobRow, State
from queuety.store.tables import jobs
from queuety.store.transaction import Transaction
from queuety.store.transition import apply

SLICE = 1000
PURGEABLE = (State.COMPLETED, State.SKIPPED, State.CANCELLED)

_FINISHED_BEFORE = lines.line(None, jobs.c.id).where(jobs.c.sort_key <= seconds("cutoff"))


def lock(tx: Transaction, job_ids: Collection[int]) -> list[JobRow]:
    return [JobRow(*row) for row in tx.rows(LOCK_JOBS, ids=job_ids)]


def cancel(tx: Transaction, job_id: int) -> bool:
    return bool(cancel_all(tx, [_lock_one(tx, job_id)]))


def cancel_all(tx: Transaction, rows: Sequence[JobRow], note: str | None = None) -> int:
    """Cancel those that have not ended for good. A running one is asked to stop."""
    open_jobs = [job for job in rows if job.state not in PURGEABLE]
    _stop(tx, [job for job in open_jobs if job.state == State.PROCESSING], State.CANCELLED)
    idle = [job for job in open_jobs if job.state != State.PROCESSING]
    apply(tx, [Move(job, State.CANCELLED, note=note) for job in idle])
    return len(open_jobs)


def bury(tx: Transaction, job_id: int) -> None:
    job = _lock_one(tx, job_id)
    if State(job.state).is_finished:
        raise _wrong_state(job, "only a pending or processing job can be buried")
    if job.state == State.PROCESSING:
        _stop(tx, [job], State.BURIED)
    else:
        apply(tx, [Move(job, State.BURIED, failure=BURIED_BY_HAND)])


def retry(tx: Transaction, job_id: int) -> None:
    job = _lock_one(tx, job_id)
    if job.state not in (State.BURIED, State.CANCELLED):
        raise _wrong_state(job, "only a buried or cancelled job can be retried")
    if twin := retry_all(tx, [job]).get(job.id):
        raise JobStateError(f"job {job.id} is unique, and its twin, job {twin}, is live")


def retry_all(tx: Transaction, rows: Sequence[JobRow]) -> dict[int, int]:
    """Retry buried or cancelled jobs. Gives those passed over, each with its live twin."""
    keys = {job.id: key for job in rows if (key := job.options.unique_key)}
    holders = unique.reserve(tx, set(keys.values()))
    for job_id, key in keys.items():
        holders.setdefault(key, job_id)
    twins = {job_id: holders[key] for job_id, key in keys.items() if holders[key] != job_id}
    unique.assign(tx, {key: job_id for job_id, key in keys.items() if job_id not in twins})
    retried = [job for job in rows if job.id not in twins]
    waiting = dependencies.waive_lost_parents(tx, [job.id for job in retried])
    states = {job.id: State.WAITING if job.id in waiting else State.READY for job in retried}
    apply(tx, [Move(job, states[job.id], tx.now) for job in retried])
    return twins


def run_now(tx: Transaction, job_id: int) -> None:
    job = _lock_one(tx, job_id)
    if job.state != State.DELAYED:
        raise _wrong_state(job, "only a job that is waiting for its time can be run now")
    apply(tx, [Move(job, State.READY, tx.now)])


def delete(tx: Transaction, job_id: int) -> None:
    job = _lock_one(tx, job_id)
    if job.state == State.PROCESSING:
        raise _wrong_state(job, "cancel it first, and delete it once it has stopped")
    delete_all(tx, [job])


def delete_all(tx: Transaction, rows: Sequence[JobRow]) -> None:
    while linking.link_edges(tx):  # a child must learn how its parent ended before that is gone
        pass
    ids = [job.id for job in rows]
    apply(tx, [Move(job, None) for job in lock(tx, ids)])
    failures.forget(tx, ids)
    dependencies.forget(tx, ids)
    unique.forget(tx, ids)


def purgeable(tx: Transaction, age: float) -> list[int]:
    """A slice of the jobs that finished at least `age` seconds ago."""
    found: list[int] = []
    for state in PURGEABLE:
        for queue in lines.queues_in(tx, [state]):
            if room := SLICE - len(found):
                place = {"in_state": int(state), "on_queue": queue, "limit": room}
                found += tx.column(_FINISHED_BEFORE, cutoff=tx.now - age, **place)
    return found


def purge(tx: Transaction, job_ids: Collection[int]) -> int:
    rows = [job for job in lock(tx, job_ids) if job.state in PURGEABLE]
    delete_all(tx, rows)
    return len(rows)


def _lock_one(tx: Transaction, job_id: int) -> JobRow:
    for job in lock(tx, [job_id]):
        if job.owner != HOOK_OWNER:
            return job
    raise JobNotFound(job_id)


def _stop(tx: Transaction, running: Sequence[JobRow], state: State) -> None:
    dependencies.watch(tx, [job.id for job in running])
    for job in running:
        controls.request_stop(tx, job.id, state)


def _wrong_state(job: JobRow, rule: str) -> JobStateError:
    return JobStateError(f"job {job.id} is {State(job.state).status}: {rule}")
