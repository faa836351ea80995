"""Taking runs as far as they can go without a job's help."""

from __future__ import annotations

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager

from queuety.store.cluster import releases
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.bulk_cancel import CancelScope
from queuety.workflows.durable.runtime import driver
from queuety.workflows.runtime import compensation, status
from queuety.workflows.runtime.kinds import BEHAVIOURS
from queuety.workflows.runtime.kinds.base import Done
from queuety.workflows.runtime.run import Phase, Round, RunFailure, RunState
from queuety.workflows.runtime.unit_of_work import UnitOfWork

MOST_STEPS_WITHOUT_A_PAUSE = 1000


@contextmanager
def working_on_runs(tx: Transaction) -> Iterator[UnitOfWork]:
    """When the block ends, the runs that it touched are advanced and saved."""
    unit = UnitOfWork(tx)
    yield unit
    while unit.to_advance:
        touched, unit.to_advance = unit.to_advance, {}
        for run in touched.values():
            advance(unit, run)
    unit.save()


def advance(unit: UnitOfWork, run: RunState) -> None:
    if run.unknown:
        releases.report_left(unit.tx.store, f"Workflow run {run.id} ({run.row.name})", run.unknown)
        return
    if run.is_active and run.progress.deadline and run.progress.deadline <= unit.tx.now:
        reason = f"its deadline has passed: must_complete_within is {run.plan.within:g} s"
        status.fail(unit, run, reason, CancelScope.RUNNING)
    try:
        if run.progress.durable:
            driver.advance(unit, run)
        else:
            while _advance_once(unit, run):
                pass
    except RunFailure as failure:
        status.fail(unit, run, str(failure))
    if run.has_ended:
        compensation.carry_on(unit, run)


def _advance_once(unit: UnitOfWork, run: RunState) -> bool:
    """Gives whether there may be another."""
    phase = run.progress.phase
    if phase is Phase.WORKING:
        _check_that_enough_can_succeed(run)
    if run.has_ended:
        return False
    if run.step_name is None:
        status.complete(unit, run)
        return False
    if not (run.is_active or (phase is Phase.WORKING and run.step.work)):
        return False  # a paused run takes in what its jobs return, and no more
    behaviour = BEHAVIOURS[run.step.kind](unit, run)
    if phase is Phase.WORKING:
        if (done := behaviour.look()) is None:
            return False
        _finish_step(unit, run, done)
        return True
    if phase is Phase.ENTERING:
        _check_before_step(run)
        behaviour.start()
        run.charge(transitions=1)
    elif run.round.pending:
        run.charge(cost_units=0)  # retrying a job by hand is no way round the budget
        return False
    else:
        behaviour.resume()
    run.progress.phase = Phase.WORKING
    detail = f"waits for {run.round.total}" if run.round.total > 1 else None
    only_job = run.new_jobs[0] if len(run.new_jobs) == run.round.total == 1 else None
    unit.note(run, "step_started", detail, step=run.step_name, new_job=only_job)
    return True


def _check_that_enough_can_succeed(run: RunState) -> None:
    if run.round.done + run.round.pending < run.needed:
        cause = run.round.cause or "too few were given"
        if quorum := run.step.quorum:
            cause = f"fewer than {quorum} of {run.round.total} can succeed; {cause}"
        overdraft = run.cost_overdraft()
        raise RunFailure(f"{cause}; {overdraft}" if overdraft else cause)


def _check_before_step(run: RunState) -> None:
    run.check("transitions", run.used("transitions") + 1)
    run.check("state_bytes", run.used("state_bytes"))
    run.steps_entered += 1
    if run.steps_entered > max(MOST_STEPS_WITHOUT_A_PAUSE, len(run.plan.steps)):
        raise RunFailure("it goes round a loop in which no step runs a job or waits")


def _finish_step(unit: UnitOfWork, run: RunState, done: Done) -> None:
    progress = run.progress
    following: int | None = progress.position + 1
    if done.next_step is not None:
        following = run.plan.position_of(done.next_step)
    if following is None:
        raise RunFailure(f"_next_step is {reprlib.repr(done.next_step)}, which names no step")
    unit.merge(run, done.changes)
    unit.drop_outputs(run)
    jump = None if done.next_step is None else f"goes to {done.next_step}"
    job_id = run.round.job_id if run.round.total == 1 else None
    unit.note(run, "step_completed", jump, step=run.step_name, job_id=job_id)
    progress.completed.add(progress.position)
    compensation.owe(unit, run, done.changes)
    progress.position, progress.phase, progress.round = following, Phase.ENTERING, Round()
