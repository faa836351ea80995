"""Sending a signal to a run."""

from __future__ import annotations

from typing import NamedTuple

from queuety.errors import WorkflowNotFound, WorkflowStateError
from queuety.serialization import Keyring
from queuety.store.cluster import releases
from queuety.store.db.transaction import Transaction
from queuety.store.orchestration import run_details, run_signals, runs
from queuety.store.orchestration.run_details import EventRow
from queuety.workflows.records import WorkflowStatus
from queuety.workflows.runtime import timeline, waits
from queuety.workflows.runtime.engine import advance, working_on_runs
from queuety.workflows.runtime.run import RunState
from queuety.workflows.secrets import encrypt_signal


class Sending(NamedTuple):
    run_id: int
    name: str
    data: str
    key: str | None
    wait_id: str | None


def send(tx: Transaction, signal: Sending) -> int:
    if signal.wait_id is not None:
        releases.require_upgraded_workers(tx, "wait=", "never hear the signal")
    if signal.key is not None and not run_signals.take_key(tx, signal.run_id, signal.key):
        return signal.run_id
    wait = None if signal.wait_id is None else _take_wait(tx, signal)
    if tx.foreign:
        _leave_for_workers(tx, signal, wait)
    else:
        _deliver(tx, signal, wait)
    return signal.run_id


def _deliver(tx: Transaction, signal: Sending, wait: int | None) -> None:
    with working_on_runs(tx) as unit:
        run = unit.open_one(signal.run_id)
        _check_can_receive(run)
        advance(unit, run)  # a timeout that has passed counts, whether a worker has seen it or not
        unit.note(run, timeline.SIGNAL_RECEIVED, _add(tx, run, signal, wait))
        unit.touch(run)


def _leave_for_workers(tx: Transaction, signal: Sending, wait: int | None) -> None:
    """A caller's transaction must not lock the run."""
    if wait is not None and not run_signals.reserve(tx, signal.run_id):
        raise WorkflowStateError(
            f"run {signal.run_id} began after this transaction's snapshot: answer it in a new one"
        )
    run = _read(tx, signal.run_id)
    _check_can_receive(run)
    detail = _add(tx, run, signal, wait)
    run_details.add_events(tx, [EventRow(run.id, timeline.SIGNAL_RECEIVED, None, detail, None)])


def _add(tx: Transaction, run: RunState, signal: Sending, wait: int | None) -> str:
    """Gives what the timeline keeps of it."""
    if wait is not None and _wait_to_answer(tx, run, signal) != wait:  # it was read without a lock
        raise _over(signal)
    data = signal.data
    if run.plan.secret:
        keyring = Keyring(tx.store.settings.encryption_keys)
        data = encrypt_signal(run.plan, signal.name, data, keyring)
    run_signals.add(tx, run.id, signal.name, data, wait)
    return timeline.signal_detail(signal.name, data)


def _take_wait(tx: Transaction, signal: Sending) -> int:
    wait = _wait_to_answer(tx, _read(tx, signal.run_id), signal)
    if not run_signals.take_key(tx, signal.run_id, wait):
        raise WorkflowStateError(f"the wait {signal.wait_id} has been answered already")
    return wait


def _wait_to_answer(tx: Transaction, run: RunState, signal: Sending) -> int:
    run_id, numbers = waits.parse_id(signal.wait_id or "")
    if run_id != run.id:
        raise WorkflowStateError(f"the wait {signal.wait_id} is not one of run {run.id}")
    _check_can_receive(run)
    now = tx.read_clock() if run.is_active else 0  # a paused run's timers stand still
    named = [wait for wait in waits.open_waits(run) if wait.position in numbers]
    named = [wait for wait in named if wait.wake_at is None or wait.wake_at > now]
    for wait in named:
        if signal.name in wait.signals:
            return wait.position
    if len(named) < len(numbers):
        raise _over(signal)
    names = " or ".join(repr(name) for wait in named for name in wait.signals)
    raise WorkflowStateError(f"the wait {signal.wait_id} takes {names}, not {signal.name!r}")


def _over(signal: Sending) -> WorkflowStateError:
    return WorkflowStateError(f"run {signal.run_id} is no longer at the wait {signal.wait_id}")


def _read(tx: Transaction, run_id: int) -> RunState:
    if (row := runs.latest(tx, run_id)) is None:
        raise WorkflowNotFound(f"there is no workflow run {run_id}")
    return RunState(row)


def _check_can_receive(run: RunState) -> None:
    if run.status in (WorkflowStatus.COMPLETED, WorkflowStatus.CANCELLED):
        raise WorkflowStateError(f"run {run.id} is {run.status}: it takes no more signals")
