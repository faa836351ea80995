"""What a run's stream needs to know of the run: its steps' names, and whether it has ended."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from queuety.jobs.branch_tokens import CAUGHT, STEP
from queuety.jobs.streams import stream_of_job, stream_of_run
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import JobRow
from queuety.store.orchestration import runs
from queuety.store.streams.reading import Source
from queuety.workflows.durable.history import CallKind, label_of
from queuety.workflows.prefixes import CALL_PREFIX
from queuety.workflows.records import WorkflowStatus
from queuety.workflows.runtime.compensation import UNDO
from queuety.workflows.runtime.run import RunState


def source_of_run(run_id: int) -> Source:
    return Source(stream_of_run(run_id), run_id, _endings, is_job=False)


def step_names(tx: Transaction, jobs: Sequence[JobRow]) -> dict[int, str]:
    """By job, the name that its step has on the timeline."""
    names = {job.id: label_of(CallKind.STEP, job.handler.removeprefix(CALL_PREFIX)) for job in jobs}
    planned = [job for job in jobs if not (job.branch_token or "").startswith((STEP, CAUGHT))]
    run_ids = {job.id: -stream_of_job(job.id, job.owner) for job in planned}
    found = {row.id: RunState(row) for row in runs.without_state(tx, set(run_ids.values()))}
    for job in planned:
        token, _, branch = (job.branch_token or "").partition(":")
        run = found.get(run_ids[job.id])
        if run and branch.startswith(UNDO):
            names[job.id] = run.plan.steps[int(branch.removeprefix(UNDO))].name
        elif run and token == str(run.round.token):  # or else the run has gone on without it
            names[job.id] = run.step.name
    return names


def _endings(tx: Transaction, run_ids: Collection[int]) -> dict[int, bool]:
    """A run's stream ends once no step, and nothing that undoes one, is left to run."""
    found = runs.settling(tx, run_ids)
    ended = {run_id: settled_at is not None for run_id, _, settled_at in found}
    failed = [each for each, status, _ in found if status == WorkflowStatus.FAILED]
    for run in map(RunState, runs.without_state(tx, failed)):
        ended[run.id] = run.has_stopped  # one that can be retried never settles
    return ended
