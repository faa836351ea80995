"""Adding to a run's history, and reading it."""

from __future__ import annotations

from msgspec import Raw

from queuety.jobs.attempts import Failure
from queuety.store.db.transaction import Transaction
from queuety.store.orchestration import histories
from queuety.support.checks import MAX_COUNT
from queuety.workflows.durable import history
from queuety.workflows.durable.history import Entry
from queuety.workflows.durable.progress import DurableProgress, OpenFailure
from queuety.workflows.runtime.kinds.base import new_token
from queuety.workflows.runtime.run import RunState
from queuety.workflows.runtime.unit_of_work import UnitOfWork

PAGE = 1_200  # bytes; more would have PostgreSQL compress the run's row each time it is written


def progress_of(run: RunState) -> DurableProgress:
    assert run.progress.durable is not None
    return run.progress.durable


def append(run: RunState, entry: Entry) -> None:
    run.row.state_bytes = min(run.row.state_bytes + progress_of(run).append(entry), MAX_COUNT)


def add_result(
    unit: UnitOfWork, run: RunState, position: int, label: str, value: str, job_id: int = 0
) -> None:
    append(run, history.Returned(position, unit.tx.now, Raw(value), job_id))
    progress_of(run).has_news = True
    unit.note(run, "step_completed", step=label, job_id=job_id or None)


def add_failure(
    unit: UnitOfWork,
    run: RunState,
    position: int,
    label: str,
    failure: Failure,
    *,
    job_id: int = 0,
    child_id: int = 0,
) -> None:
    durable = progress_of(run)
    durable.failures[position] = OpenFailure(durable.length, job_id, child_id)
    append(run, history.Failed(position, unit.tx.now, failure.type, failure.message, job_id))
    durable.has_news = True
    cause = f"{failure.type}: {failure.message}"
    unit.note(run, "step_failed", cause, step=label, job_id=job_id or None)


def retract(run: RunState, position: int, *, keeps_call: bool) -> None:
    """A turn that is under way may have seen the failure, so it no longer counts."""
    durable = progress_of(run)
    durable.failures.pop(position, None)
    append(run, history.Retracted(position, keeps_call))
    durable.epoch, durable.has_news, run.round.token = new_token(), True, 0


def recent_bytes(run: RunState) -> int:
    return sum(map(len, progress_of(run).recent))


def move_to_pages(unit: UnitOfWork, run: RunState) -> None:
    """Take the recent entries out of the run's row."""
    durable = progress_of(run)
    histories.add(unit.tx, run.id, durable.length, durable.recent)
    durable.recent = []


def read(tx: Transaction, run: RunState, first: int = 0) -> dict[int, Entry]:
    """The entries that are in force, from the one numbered `first`."""
    durable = progress_of(run)
    paged = durable.length - len(durable.recent)
    stored = histories.between(tx, run.id, first, paged) + durable.recent[max(0, first - paged) :]
    return history.in_force(stored, first)


def result_of(tx: Transaction, run: RunState) -> str:
    """What a completed run's function returned."""
    [last] = read(tx, run, progress_of(run).length - 1).values()
    assert isinstance(last, history.Finished)
    return str(last.value, "utf-8")
