"""Cancelling, retrying, deleting and moving by filter. Each takes the even jobs of one unit."""

import random
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

from chaos.evidence import CANCELLED, CLOCK_ROUNDING, COMPLETED, Call, Evidence
from chaos.guarantee import Breaches, Guarantee, Kind, Pauses, Write
from chaos.jobs import Plain, position_of, unit_of
from chaos.log import called
from queuety import Queuety

ACTIONS: dict[str, Callable[[Queuety, dict[str, Any]], int]] = {
    "cancel": lambda app, tags: app.cancel_jobs(tags=tags),
    "retry": lambda app, tags: app.retry_jobs(tags=tags, status="cancelled"),
    "delete": lambda app, tags: app.delete_jobs(tags=tags),
    "move": lambda app, tags: app.update_jobs(tags=tags, to_queue="other"),
}


def _acting(*actions: str, delay: float = 0.5, within: float = 0.7) -> Write:
    """Most calls come while the jobs are delayed, and the rest race with the workers."""

    def write(app: Queuety, keys: list[str]) -> Pauses:
        unit = unit_of(keys[0])
        jobs = (app.pending(Plain(key)).tags(unit=unit, odd=position_of(key) % 2) for key in keys)
        app.batch(job.delay(delay).with_priority("high") for job in jobs)
        yield random.uniform(0, within)
        for name in actions:
            called(name, unit, lambda n=name: ACTIONS[n](app, {"unit": unit, "odd": 0}), delay)

    return write


def a_bulk_action_changes_what_it_counts(evidence: Evidence) -> Breaches:
    for unit, keys in evidence.units(*GUARANTEE.kinds):
        if unit not in evidence.acknowledged:
            continue
        calls = evidence.calls.get(unit, [])
        matching = keys[::2] if calls else []
        for key in set(keys).difference(matching):
            if change := _change(evidence, key):
                yield f"{key} matched no filter, and had a {change}"
        changes = [change for key in matching if (change := _change(evidence, key))]
        if strays := set(changes) - {call.name for call in calls}:
            yield f"{unit} had a {' and a '.join(strays)} that nobody asked for"
        if calls and calls[-1].has_returned:
            due = evidence.offered_at[unit] + calls[0].about - CLOCK_ROUNDING
            yield from _miscounts(evidence, calls, matching, len(changes), due)


def _miscounts(
    evidence: Evidence, calls: list[Call], matching: list[str], changed: int, due: float
) -> Breaches:
    first, last = calls[0], calls[-1]
    is_early = first.end < due
    if is_early and any(call.answer != len(matching) for call in calls):
        yield f"{last.key}: {[call.answer for call in calls]} of {len(matching)} jobs were counted"
    # A job that was claimed counts as cancelled, though it may yet complete.
    is_exact = is_early or first.name != "cancel"
    expected = first.answer - last.answer if last.name == "retry" else first.answer
    if changed > expected or (is_exact and changed < expected):
        yield f"{last.key}: {last.name} changed {changed} jobs, not {expected}"
    if last.name in ("cancel", "delete"):
        for run in evidence.live_runs(*matching):
            if is_early or (not evidence.row(run.key) and run.start > last.end):
                yield f"{run.key} started after its {last.name}"


def _change(evidence: Evidence, key: str) -> str | None:
    """The action that it shows the mark of."""
    if not (row := evidence.row(key)):
        return "delete"
    return "cancel" if row.state == CANCELLED else "move" if row.queue == "other" else None


def break_bulk_actions() -> None:
    """Count the jobs of each slice, and delete one fewer."""
    from queuety.store.jobs import actions

    delete_all = actions.delete_all
    patch.object(actions, "delete_all", lambda tx, rows: delete_all(tx, rows[1:])).start()


def _kind(write: Write, size: int = 12, seconds_apart: float = 0) -> Kind:
    ends = (COMPLETED, CANCELLED)
    return Kind(
        0.25, size, write, ends, has_rows=False, may_not_run=True, seconds_apart=seconds_apart
    )


GUARANTEE = Guarantee(
    kinds={
        "bulk-cancel": _kind(_acting("cancel")),
        "bulk-retry": _kind(_acting("cancel", "retry")),
        "bulk-delete": _kind(_acting("delete")),
        "bulk-move": _kind(_acting("move")),
        # More than one transaction takes, so that a fault can come between two.
        "bulk-long": _kind(_acting("cancel", delay=2, within=2), size=2400, seconds_apart=120),
    },
    rules=[a_bulk_action_changes_what_it_counts],
    breaks={"bulk": break_bulk_actions},
)
