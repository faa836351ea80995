"""Which jobs a retry by hand would not run again, counting those that their runs would cancel."""

from __future__ import annotations

from collections.abc import Sequence, Set

from queuety.jobs.ids import owner_id
from queuety.store.db.database import Database
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import actions
from queuety.store.jobs.states import READ_JOBS, JobRow, State
from queuety.store.orchestration import runs
from queuety.workflows.runtime import outcomes
from queuety.workflows.runtime.run import RunState

_NOT_AWAITED = "is one that its run no longer waits for"


def of(store: Database, job_ids: Sequence[int]) -> dict[int, str]:
    """Each such job, with the reason. It locks nothing."""
    found: dict[int, str] = {}
    wanted = set(job_ids)
    for at in range(0, len(job_ids), actions.SLICE):
        obstacles = store.read(_of_slice, job_ids[at : at + actions.SLICE], wanted)
        found |= obstacles
        wanted.difference_update(obstacles)
    return found


def run_can_be_retried(store: Database, run_id: int) -> bool:
    """Whether it has failed, and `retry_workflow` could go on from there."""
    return any(RunState(row).can_be_retried for row in store.read(runs.without_state, [run_id]))


def _of_slice(tx: Transaction, job_ids: Sequence[int], wanted: Set[int]) -> dict[int, str]:
    rows = [JobRow(*row) for row in tx.rows(READ_JOBS, ids=job_ids)]
    ended = [job for job in rows if job.state in (State.BURIED, State.CANCELLED)]
    run_ids = list({run_id for job in ended if (run_id := owner_id(job.owner, "workflow"))})
    by_owner = {run.owner: run for run in map(RunState, runs.without_state(tx, run_ids))}
    unwanted = {
        job.id: _NOT_AWAITED
        for job in ended
        if (run := by_owner.get(job.owner or "")) and not outcomes.would_take_retry(run, job)
    }
    return unwanted | actions.retry_obstacles(tx, ended, wanted)
