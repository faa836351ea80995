"""The holds that an executor's own jobs have raised, which its claimed jobs may predate."""

from __future__ import annotations

from math import inf
from threading import Lock
from time import monotonic

from queuety.jobs.attempts import Assignment, Outcome

FORGET_AFTER = 600.0  # seconds; by then no earlier claim is left


class RaisedHolds:
    """A claim that is asked for after a hold was reported obeys it, or knows that it has ended."""

    def __init__(self) -> None:
        self.reported_at: dict[str, float] = {}  # replaced whole, so that reading needs no lock
        self._lock = Lock()

    def note_raised(self, outcome: Outcome) -> None:
        self._note(outcome, inf)

    def note_reported(self, outcome: Outcome) -> None:
        self._note(outcome, monotonic())

    def forbid(self, job: Assignment) -> bool:
        return any(self.reported_at.get(name, -inf) >= job.requested_at for name in job.hold_names)

    def _note(self, outcome: Outcome, moment: float) -> None:
        names = [name for each in (outcome, *outcome.members) for name in each.holds or ()]
        if not names:
            return
        with self._lock:
            oldest = monotonic() - FORGET_AFTER
            recent = {name: at for name, at in self.reported_at.items() if at > oldest}
            self.reported_at = recent | dict.fromkeys(names, moment)
