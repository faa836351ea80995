"""Hearing what became of the jobs of runs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from queuety.store.moves import Move
from queuety.store.states import State
from queuety.store.transaction import Transaction
from queuety.workflows import compensation, status
from queuety.workflows.desk import Desk
from queuety.workflows.engine import working_on_runs
from queuety.workflows.plan import Kind
from queuety.workflows.run import Phase, Run

_FATES = {None: "was deleted", State.CANCELLED: "was cancelled", State.SKIPPED: "was skipped"}


def observe(tx: Transaction, moves: Mapping[int, Sequence[Move]]) -> None:
    with working_on_runs(tx) as desk:
        for run in desk.open(moves):
            desk.touch(run)
            if spent := sum(move.spent for move in moves[run.id]):
                run.progress.used["cost_units"] = run.used("cost_units") + spent
            for move in moves[run.id]:
                _hear(desk, run, move)


def _hear(desk: Desk, run: Run, move: Move) -> None:
    token, _, branch = (move.job.tag or "").partition(":")
    is_current = token == str(run.round.token)
    was_live = move.job.state <= State.PROCESSING
    is_live = move.state is not None and move.state <= State.PROCESSING
    if is_current:
        run.round.pending += is_live - was_live
    if branch.startswith(compensation.UNDO):
        if was_live and not is_live:
            compensation.note_ending(desk, run, branch, move.job.id, _cause(move))
    elif is_live:
        if is_current and not was_live and run.can_be_retried:
            status.retry(desk, run)  # retrying a step's job by hand retries its run
        if not is_current or run.has_ended:
            desk.stray_jobs.append(move.job.id)
    elif was_live and is_current:
        _hear_ending(desk, run, int(branch), move)


def _hear_ending(desk: Desk, run: Run, branch: int, move: Move) -> None:
    round, output = run.round, move.result or "null"
    if cause := _cause(move) or _misfit(run, output):
        if not run.has_ended:
            round.cause, round.job_id = cause, move.job.id
            if run.progress.phase is Phase.DRAINING and move.state is not State.CANCELLED:
                status.fail(desk, run, cause)
    elif round.done < run.needed:
        round.done += 1
        round.job_id = round.job_id or move.job.id
        is_wanted = run.step.kind is not Kind.FOR_EACH or run.step.result_key
        run.outputs[branch] = output if is_wanted else "null"
        round.output_bytes += len(output) if is_wanted else 0


def _cause(move: Move) -> str | None:
    """Why the job did not do its work, if it did not."""
    if move.state is State.COMPLETED:
        return move.note
    if move.failure:
        return f"{move.failure.type}: {move.failure.message}"
    fate = f"job {move.job.id} {_FATES.get(move.state, 'was buried')}"
    return f"{fate}: {move.note}" if move.note else fate


def _misfit(run: Run, output: str) -> str | None:
    if run.step.kind is Kind.FOR_EACH or output == "null" or output.startswith("{"):
        return None
    return f"it must return a dict of keys to merge, or None, not {output[:80]}"
