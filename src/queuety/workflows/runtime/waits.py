"""A run's waits for signals, and the ids by which they are answered.

A wait's number is its call's position in a durable function, and else the count of steps entered.
An id is the run's id and the numbers of its open waits, as in "7-3" or "7-3.4".
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from queuety.support import checks
from queuety.workflows.durable.progress import Wait
from queuety.workflows.runtime.run import Phase, RunState

_ID = re.compile(r"([0-9]{1,19})-([0-9]{1,10}(?:\.[0-9]{1,10})*)")


def open_waits(run: RunState) -> list[Wait]:
    if run.has_ended or run.progress.phase is not Phase.WORKING:
        return []
    if durable := run.progress.durable:
        return [wait for wait in durable.waits if wait.signals]
    if not (step := run.step).signal:
        return []
    return [Wait(run.used("transitions"), step.name, step.signals, run.round.wake_at)]


def id_of(run_id: int, waits: Iterable[Wait]) -> str | None:
    """It names only the first wait for each signal, so that sending it twice never answers two."""
    first: dict[str, int] = {}
    for wait in waits:
        for name in wait.signals:
            first.setdefault(name, wait.position)
    return f"{run_id}-{'.'.join(map(str, sorted(set(first.values()))))}" if first else None


def parse_id(wait_id: str) -> tuple[int, set[int]]:
    """The run, and the numbers of the waits."""
    if not (match := _ID.fullmatch(wait_id)):
        raise checks.refusal("wait", "the wait_id of a run", wait_id)
    return int(match[1]), set(map(int, match[2].split(".")))
