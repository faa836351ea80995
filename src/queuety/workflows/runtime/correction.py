"""Merging a correction into the state of a failed run, before it is retried."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import msgspec

from queuety.errors import WorkflowStateError
from queuety.serialization import Keyring
from queuety.workflows import secrets
from queuety.workflows.plan import Kind
from queuety.workflows.runtime import timeline
from queuety.workflows.runtime.kinds.jobs import ForEach
from queuety.workflows.runtime.run import Phase, RunFailure, RunState
from queuety.workflows.runtime.unit_of_work import UnitOfWork


def apply(unit: UnitOfWork, run: RunState, changes: dict[str, Any]) -> None:
    if run.progress.durable:
        raise WorkflowStateError(
            f"run {run.id} is a durable function's, which has no state to correct: "
            "fix the code and retry it, or fork it"
        )
    if run.plan.secret:
        _keyring(unit).require(f"the workflow {run.plan.name!r}")
        changes = secrets.encrypt_state(changes, run.plan.secret, _keyring(unit))
    try:
        _merge(unit, run, changes)
    except RunFailure as failure:
        raise WorkflowStateError(f"run {run.id} cannot take the correction: {failure}") from None


def _merge(unit: UnitOfWork, run: RunState, changes: dict[str, Any]) -> None:
    before = unit.state(run)
    unit.merge(run, changes)
    unit.note(run, "state_corrected", timeline.brief(", ".join(changes)), step=run.step_name)
    unit.touch(run)
    if run.progress.phase is not Phase.DRAINING:
        return  # its step never began
    if run.step.kind is Kind.FOR_EACH and run.step.key in changes:
        _change_items(unit, run, before[run.step.key])
    elif run.step.kind is Kind.RUN_WORKFLOW:
        # The child has a copy of the state, which would go on to overwrite the correction.
        for child in unit.relatives([run.round.child or 0]):
            if child.can_be_retried:
                _merge(unit, child, changes)


def _change_items(unit: UnitOfWork, run: RunState, old_items: list[Any]) -> None:
    """An item that is still listed keeps its output, wherever it has moved to."""
    items = ForEach(unit, run).list_in_state()
    if run.plan.secret:  # no two encryptions of an item are the same
        old_items, items = secrets.decrypt([old_items, items], _keyring(unit))
    old_keys, keys = list(map(_identity, old_items)), list(map(_identity, items))
    if keys == old_keys:
        return
    if run.round.pending:  # their outputs would come back under the old positions
        raise RunFailure(f"some of {run.step.key!r} are still running, so try again when they end")
    run.check("for_each_items", len(items))
    run.charge(cost_units=max(0, len(items) - len(old_items)) * run.step.work[0].cost)
    run.progress.used["for_each_items"] = max(run.used("for_each_items"), len(items))
    finished = defaultdict(list)
    for branch, output in reversed(unit.outputs(run).items()):
        finished[old_keys[branch]].append(output)
    unit.drop_outputs(run)
    run.outputs = {at: finished[key].pop() for at, key in enumerate(keys) if finished[key]}
    run.round.total, run.round.done = len(items), len(run.outputs)
    run.round.output_bytes = sum(map(len, run.outputs.values())) if run.step.result_key else 0


def _identity(item: object) -> bytes:
    return msgspec.json.encode(item, order="sorted")


def _keyring(unit: UnitOfWork) -> Keyring:
    return Keyring(unit.tx.store.settings.encryption_keys)
