"""Starting the calls that a function has made, and stopping those that it has given up."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

import msgspec

from queuety.jobs.branch_tokens import STEP
from queuety.store.orchestration import run_jobs, run_signals
from queuety.workflows.durable import history
from queuety.workflows.durable.history import Called, CallKind
from queuety.workflows.durable.progress import Wait
from queuety.workflows.durable.runtime import recording
from queuety.workflows.durable.runtime.recording import progress_of
from queuety.workflows.durable.turns import NewCall
from queuety.workflows.plan import decode_plan
from queuety.workflows.runtime import status
from queuety.workflows.runtime.run import RunState
from queuety.workflows.runtime.unit_of_work import NOT_AWAITED, UnitOfWork


def charge(run: RunState, calls: Sequence[NewCall], widest: int) -> None:
    """Raises `RunFailure` unless the budgets have room for them all."""
    children = sum(bool(call.plan) for call in calls)
    cost = children + sum(call.work.cost for call in calls if call.work)
    run.check("state_bytes", run.used("state_bytes"))
    run.check("for_each_items", widest)
    run.charge(transitions=len(calls), cost_units=cost, started_workflows=children)
    run.progress.used["for_each_items"] = max(run.used("for_each_items"), widest)


def start(unit: UnitOfWork, run: RunState, calls: Sequence[NewCall]) -> None:
    durable = progress_of(run)
    _start_children(unit, run, [call for call in calls if call.plan])
    for call in calls:
        entry = call.entry
        if call.work:
            job = call.work.job
            job.owner, job.branch_token = run.owner, f"{STEP}{entry.position}"
            run.new_jobs.append(job)
            run.round.pending += 1
        elif not call.plan:
            wake_at = None if call.seconds is None else unit.tx.now + call.seconds
            durable.waits.append(Wait(entry.position, entry.label, call.signals, wake_at))
        recording.append(run, entry)
        durable.step = entry.label
        detail = f"run {entry.child_id}" if entry.child_id else None
        new_job = call.work.job if call.work else None
        unit.note(run, "step_started", detail, step=entry.label, new_job=new_job)


def stop(unit: UnitOfWork, run: RunState, calls: Sequence[Called]) -> None:
    durable, positions = progress_of(run), {call.position for call in calls}
    if durable.offered_signal:
        (position, signal_id), durable.offered_signal = durable.offered_signal, None
        if position not in positions:  # or else it is left for the next wait
            run_signals.drop(unit.tx, signal_id)
    if not calls:
        return
    durable.waits = [wait for wait in durable.waits if wait.position not in positions]
    for call in calls:
        recording.append(run, history.Dropped(call.position))
        unit.note(run, "step_cancelled", step=call.label)
    tokens = {f"{STEP}{call.position}" for call in calls if call.kind is CallKind.STEP}
    if tokens and run.round.pending:
        live = run_jobs.live(unit.tx, run.owner, durable.jobs_above)
        unwanted = [job_id for job_id, token in live if token in tokens]
        unit.cancel_some_jobs(run, unwanted, NOT_AWAITED)
    for child in unit.relatives([call.child_id for call in calls if call.child_id]):
        durable.children -= not child.has_ended
        child.progress.awaited_by = 0
        status.cancel(unit, child, f"its parent, run {run.id}, no longer waits for it")


def stop_children(unit: UnitOfWork, run: RunState) -> None:
    """Those that were left running, in case the run was retried."""
    if not progress_of(run).children:
        return
    entries = recording.read(unit.tx, run).values()
    by_child = {one.child_id: one for one in entries if isinstance(one, Called) and one.child_id}
    running = [child.id for child in unit.relatives(by_child) if not child.has_ended]
    stop(unit, run, [by_child[child_id] for child_id in running])


def end_waits(unit: UnitOfWork, run: RunState) -> None:
    """Answer the waits whose time is up, and the first that has a signal.

    The function may give up a wait before it comes to the answer. So it is offered one signal a
    turn, which is deleted only when it has been taken.
    """
    durable, ended = progress_of(run), set()
    for wait in durable.waits:
        if not durable.offered_signal and _offer_signal(unit, run, wait):
            ended.add(wait.position)
    timed = [wait for wait in durable.waits if wait.wake_at and wait.wake_at <= unit.tx.now]
    for wait in sorted(timed, key=lambda wait: wait.wake_at or 0):
        if not (wait.signals and (durable.offered_signal or run.is_reserved)):  # one may come
            recording.add_result(unit, run, wait.position, wait.label, "null")
            ended.add(wait.position)
    durable.waits = [wait for wait in durable.waits if wait.position not in ended]


def _offer_signal(unit: UnitOfWork, run: RunState, wait: Wait) -> bool:
    if not wait.signals:
        return False
    found, is_reserved = run_signals.look(unit.tx, run.id, wait.position, wait.signals)
    run.is_reserved = run.is_reserved or is_reserved
    if found:
        progress_of(run).offered_signal = wait.position, found.id
        value = msgspec.json.encode([found.name, msgspec.Raw(found.data)]).decode()
        recording.add_result(unit, run, wait.position, wait.label, value)
    return bool(found)


def _start_children(unit: UnitOfWork, run: RunState, calls: Sequence[NewCall]) -> None:
    for plan, grouped in groupby(calls, lambda call: call.plan):
        alike = list(grouped)
        children = unit.start_children(run, decode_plan(plan), [call.arguments for call in alike])
        for call, child in zip(alike, children, strict=True):
            child.progress.awaited_by = call.entry.position + 1
            call.entry.child_id = run.round.child = child.id
        progress_of(run).children += len(children)
