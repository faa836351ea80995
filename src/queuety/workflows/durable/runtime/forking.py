"""Starting a run with part of another's history."""

from __future__ import annotations

from collections.abc import Collection

from queuety.errors import OptionError, WorkflowStateError
from queuety.store.db.transaction import Transaction
from queuety.workflows.durable import history
from queuety.workflows.durable.history import Called, Entry
from queuety.workflows.durable.runtime import recording
from queuety.workflows.runtime.engine import working_on_runs
from queuety.workflows.runtime.operations import understood
from queuety.workflows.runtime.run import RunState


def fork(tx: Transaction, run_id: int, from_step: int | str | None) -> int:
    with working_on_runs(tx) as unit:
        old = understood(unit.open_one(run_id))
        if old.progress.durable is None:
            raise WorkflowStateError(f"run {run_id} is not a durable function's, so it cannot fork")
        entries = _until_cancelled(recording.read(tx, old).values())
        calls = [entry for entry in entries if isinstance(entry, Called)]
        position = _position(old, calls, from_step)
        new = unit.start(old.plan, unit.state_text(old), None)
        inherited = _inherited(entries, position, old.progress.durable.failures)
        for entry in inherited:
            recording.append(new, entry)
        new.progress.used["transitions"] = sum(isinstance(each, Called) for each in inherited)
        place = "its end" if position is None else f"step {position}"
        unit.note(new, "forked", f"from run {old.id}, at {place}")
    return new.id


def _until_cancelled(entries: Collection[Entry]) -> list[Entry]:
    listed = list(entries)
    ends = (at for at, entry in enumerate(listed) if isinstance(entry, history.Cancelled))
    return listed[: next(ends, None)]


def _position(run: RunState, calls: Collection[Called], step: int | str | None) -> int | None:
    if step is None:
        return recording.progress_of(run).stopped_at
    named = [call.position for call in calls if step in (call.position, call.name, call.label)]
    if not named:
        labels = list(dict.fromkeys(call.label for call in calls))[:20]
        raise OptionError(
            f"run {run.id} has no step {step!r}; its {len(calls)} steps are numbered from 0, "
            f"and named {', '.join(labels) or 'nothing'}"
        )
    return min(named)


def _inherited(
    entries: Collection[Entry], position: int | None, open_failures: Collection[int]
) -> list[Entry]:
    """The calls before `position` that have ended for good. The fork makes any other anew."""
    ended = {
        each.position for each in entries if isinstance(each, history.Returned | history.Failed)
    }
    ended -= {each.position for each in entries if isinstance(each, history.Dropped)}
    ended = {at for at in ended.difference(open_failures) if position is None or at < position}
    inherited: list[Entry] = []
    for entry in entries if ended else ():
        if isinstance(entry, Called):
            entry.is_inherited, entry.child_id = True, 0
        if isinstance(entry, history.Began) or getattr(entry, "position", None) in ended:
            inherited.append(entry)
    return inherited
