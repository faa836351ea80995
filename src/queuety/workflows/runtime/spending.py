"""Counting what a run's steps spend, as they go and when they end."""

from __future__ import annotations

from collections.abc import Iterable

from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import State
from queuety.store.orchestration import runs
from queuety.workflows.runtime.run import RunState
from queuety.workflows.runtime.unit_of_work import UnitOfWork


def count(unit: UnitOfWork, run: RunState, changes: Iterable[StateChange]) -> None:
    """A change to PROCESSING only reports a running attempt's total."""
    counted, units = run.progress.spending, 0
    for change in changes:
        before = counted.pop(change.job.id, 0)
        total = max(before, change.spent)  # the outcome of a lost worker's attempt has none
        units += total - before
        if change.state is State.PROCESSING:
            counted[change.job.id] = total
    if not units:
        return
    solvent = [payer for payer in run.payers if not payer.is_overdrawn]
    run.add_cost(units)
    for payer in solvent:
        if payer.is_overdrawn:
            _touch_sharers(unit, payer)


def _touch_sharers(unit: UnitOfWork, run: RunState) -> None:
    """So that they find the budget spent, and cancel their jobs that have not started."""
    if run.used("started_workflows") and run.may_share_budget:
        for child in unit.relatives(runs.standing_children(unit.tx, run.id)):
            if child.payer:
                if not child.has_ended:
                    unit.touch(child)
                _touch_sharers(unit, child)
