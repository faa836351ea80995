"""The timeline's events for failed attempts, failed items and signals."""

from __future__ import annotations

from typing import Any

import msgspec

from queuety.jobs.attempts import storable
from queuety.jobs.branch_tokens import STEP
from queuety.serialization import decode_json, decode_shown, encode_json
from queuety.serialization.json_values import ENCRYPTED_END
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import State
from queuety.workflows.durable.history import CallKind, label_of
from queuety.workflows.plan import Kind
from queuety.workflows.runtime.compensation import UNDO
from queuety.workflows.runtime.run import RunState
from queuety.workflows.runtime.unit_of_work import UnitOfWork

SIGNAL_RECEIVED = "signal_received"
LONGEST_MESSAGE = 500  # characters; the job keeps the whole error
LONGEST_DATA = 4_000


def brief(message: str) -> str:
    return storable(message, LONGEST_MESSAGE)


def note_failed_attempt(unit: UnitOfWork, run: RunState, change: StateChange) -> None:
    """For one that will be retried. The last shows as the failure of its item, step or run."""
    job, failure = change.job, change.failure
    if failure and change.state is not None and change.state < State.PROCESSING:
        detail = brief(f"attempt {job.attempts}: {failure.type}: {failure.message}")
        unit.note(run, "attempt_failed", detail, step=_step_of(run, change), job_id=job.id)


def note_failed_branch(
    unit: UnitOfWork, run: RunState, branch: int, job_id: int, cause: str
) -> None:
    if noun := {Kind.FOR_EACH: "item", Kind.PARALLEL: "branch"}.get(run.step.kind):
        detail = brief(f"{noun} {branch}: {cause}")
        unit.note(run, f"{noun}_failed", detail, step=run.step_name, job_id=job_id)


def signal_detail(name: str, data: str) -> str:
    """The name, and then the data on a second line. Long data becomes a string with a gap."""
    if ENCRYPTED_END in data:
        data = msgspec.json.encode(decode_shown(data)).decode()
    if len(data) > LONGEST_DATA:
        data = encode_json(storable(data, LONGEST_DATA), 10 * LONGEST_DATA)
    return name if data == "null" else f"{name}\n{data}"


def detail_and_data(event: str, stored: str | None) -> tuple[str | None, Any]:
    if event != SIGNAL_RECEIVED or not stored:
        return stored, None
    name, _, data = stored.partition("\n")
    return name, decode_json(data or "null")


def _step_of(run: RunState, change: StateChange) -> str | None:
    token = change.job.branch_token or ""
    if run.progress.durable:
        name = change.job.handler.rpartition(":")[2]
        return label_of(CallKind.STEP, name) if token.startswith(STEP) else None
    round, _, branch = token.partition(":")
    if branch.startswith(UNDO):
        return run.plan.steps[int(branch.removeprefix(UNDO))].name
    return run.step_name if round == str(run.round.token) else None
