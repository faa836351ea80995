"""Giving a function its turns, and acting on what it reports."""

from __future__ import annotations

import secrets

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from queuety.jobs.branch_tokens import TURN
from queuety.store.cluster import releases
from queuety.workflows.durable import history
from queuety.workflows.durable.runtime import calls, failures, outcomes, recording
from queuety.workflows.durable.runtime.recording import PAGE, progress_of
from queuety.workflows.durable.turns import Report, Turn, Verdict
from queuety.workflows.records import WorkflowStatus
from queuety.workflows.runtime import status
from queuety.workflows.runtime.kinds.base import new_token
from queuety.workflows.runtime.run import Phase, RunState
from queuety.workflows.runtime.unit_of_work import UnitOfWork

MOST_RECENT_BYTES = 32_000  # in a turn's payload

_encode = msgspec.json.Encoder().encode


def advance(unit: UnitOfWork, run: RunState) -> None:
    """Raises `RunFailure` if a budget is spent."""
    durable, report, run.report = progress_of(run), run.report, None
    while run.changed_children:
        outcomes.apply_child_ending(unit, run, run.changed_children.pop(0))
    if run.progress.phase is Phase.ENTERING:
        begin(unit, run)
    elif run.progress.phase is Phase.DRAINING:
        _go_on_if_drained(unit, run)
    elif report and run.takes_turns:
        _act_on(unit, run, report)
    elif report:
        durable.has_news = True  # it is paused, and will be asked again
    exempt = bool(run.round.token) + len(run.new_jobs) + len(run.progress.spending)
    if run.is_active and run.round.pending > exempt:
        run.charge(cost_units=0)  # an overdrawn run starts no other step, and no retry
    if run.takes_turns and not run.round.token:
        calls.end_waits(unit, run)
        if durable.has_news:
            _give_turn(unit, run)
    # Otherwise they stay for the next turn's payload.
    if recording.recent_bytes(run) > (PAGE if run.has_ended else MOST_RECENT_BYTES):
        recording.move_to_pages(unit, run)


def begin(unit: UnitOfWork, run: RunState) -> None:
    durable = progress_of(run)
    recording.append(run, history.Began(unit.tx.now, secrets.token_hex(12)))
    run.progress.phase, durable.epoch, durable.has_news = Phase.WORKING, new_token(), True


def _go_on_if_drained(unit: UnitOfWork, run: RunState) -> None:
    """After a retry or a cancellation, once the jobs that were to stop have done so."""
    durable = progress_of(run)
    if durable.is_over or run.round.pending or run.progress.undoing_children:
        return
    if run.is_active:
        failures.take_back(unit, run)
        run.progress.phase, durable.stopped_at = Phase.WORKING, None
    elif run.status is WorkflowStatus.CANCELLED:
        for position in list(durable.failures):  # or one would escape before it could be told
            recording.retract(run, position, keeps_call=True)
        recording.append(run, history.Cancelled(unit.tx.now))
        run.progress.phase, durable.waits, durable.is_stuck = Phase.UNDOING, [], False
        durable.is_over = not run.used("transitions")  # it has done nothing to undo
    else:
        return
    durable.epoch, durable.has_news = new_token(), True


def _act_on(unit: UnitOfWork, run: RunState, report: Report) -> None:
    durable, is_undoing = progress_of(run), run.progress.phase is Phase.UNDOING
    if report.verdict is Verdict.TOO_OLD:
        durable.outdated_turns, durable.has_news = durable.outdated_turns + 1, True
        return
    durable.outdated_turns, durable.stopped_at = 0, durable.stopped_at if is_undoing else None
    if report.failure:
        failures.stop(unit, run, report)
        return
    if report.calls and not is_undoing:
        durable.step = report.calls[0].entry.label
        calls.charge(run, report.calls, report.widest)
    failures.accept(unit, run, report.accepted)
    calls.stop(unit, run, report.dropped)
    calls.start(unit, run, report.calls)
    if report.verdict is Verdict.RETURNED:
        failures.accept(unit, run, durable.length)
        durable.is_over, durable.step = True, None
        if not is_undoing:
            recording.append(run, history.Finished(report.result))
            status.complete(unit, run)


def _give_turn(unit: UnitOfWork, run: RunState) -> None:
    durable, size = progress_of(run), recording.recent_bytes(run)
    turn = Turn(run.id, run.plan.version or 0, durable.epoch, durable.length)
    turn.step_options = run.plan.step_options
    if size <= MOST_RECENT_BYTES:
        turn.recent = durable.recent
    if len(turn.recent) == durable.length and run.row.state:
        turn.arguments = Raw(run.row.state)
    run.round.token, durable.has_news = new_token(), False
    job = replace(run.step.work[0].job, payload=_encode(turn).decode(), owner=run.owner)
    job.branch_token = f"{TURN}{run.round.token}"
    if durable.outdated_turns:
        job.delay = releases.pause_for_newer_worker(durable.outdated_turns)
    run.new_jobs.append(job)
    run.round.pending += 1
    if size > PAGE:
        recording.move_to_pages(unit, run)
