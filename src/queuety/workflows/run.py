"""One run: where it has got to, and what it has used."""

from __future__ import annotations

from enum import IntEnum

import msgspec

from queuety.jobs.drafts import Draft
from queuety.store.runs import RunRow
from queuety.workflows.plan import Kind, Step, decode_plan
from queuety.workflows.records import WorkflowStatus

SMALL_STATE = 8_000  # bytes; such a state travels in its run's row, and in its steps' payloads

_WAITS = (Kind.DELAY, Kind.WAIT_FOR_SIGNAL, Kind.RUN_WORKFLOW, Kind.WAIT_FOR_WORKFLOWS)


class RunFailure(Exception):
    """The run cannot go on, for the reason given."""


class Phase(IntEnum):
    ENTERING = 0  # the current step has yet to start
    WORKING = 1
    DRAINING = 2  # it was halted; a retry or a compensation waits for its jobs to end
    UNDOING = 3


class Round(msgspec.Struct, omit_defaults=True):
    """The jobs or children that the current step waits for."""

    token: int = 0  # the fence: only those that quote it are counted
    total: int = 0
    pending: int = 0
    done: int = 0
    output_bytes: int = 0
    has_stored_outputs: bool = False
    is_spoiled: bool = False  # its outputs did not fit the state, so a retry starts over
    room: int = 0  # unless the state may by then be larger than this
    cause: str | None = None  # why the latest of them failed
    job_id: int | None = None  # the latest job that bears on how it ends
    wake_at: float | None = None
    child: int | None = None


class Progress(msgspec.Struct, omit_defaults=True):
    position: int = 0
    phase: Phase = Phase.ENTERING
    round: Round = msgspec.field(default_factory=Round)
    used: dict[str, int] = {}
    raised_budgets: dict[str, int] = {}
    deadline: float | None = None
    error: str | None = None
    completed: set[int] = set()
    compensated: set[int] = set()
    iterations: dict[int, int] = {}
    awaited_by: int = 0  # the token of its parent's round
    undoing_children: int = 0  # its own compensations wait for these to settle
    holds_up_parent: bool = False  # it is one of its parent's `undoing_children`


_decode_progress = msgspec.json.Decoder(Progress).decode


class Run:
    def __init__(self, row: RunRow) -> None:
        self.id = row.id
        self.row = row
        self.plan = decode_plan(row.plan)
        self.progress = _decode_progress(row.progress)
        self.status = WorkflowStatus(row.status)
        # The rest lasts for one transaction.
        self.outputs: dict[int, str] = {}  # by branch
        self.new_jobs: list[Draft] = []
        self.steps_entered = 0

    @property
    def owner(self) -> str:
        return f"workflow:{self.id}"

    @property
    def round(self) -> Round:
        return self.progress.round

    @property
    def step(self) -> Step:
        return self.plan.steps[self.progress.position]

    @property
    def step_name(self) -> str | None:
        return self.step.name if self.progress.position < len(self.plan.steps) else None

    @property
    def needed(self) -> int:
        """How many of the round must succeed."""
        return self.step.quorum or self.round.total

    @property
    def is_active(self) -> bool:
        return self.status in (WorkflowStatus.RUNNING, WorkflowStatus.WAITING)

    @property
    def has_ended(self) -> bool:
        return not self.is_active and self.status is not WorkflowStatus.PAUSED

    @property
    def can_be_retried(self) -> bool:
        is_undone = self.progress.phase is Phase.UNDOING or self.progress.undoing_children
        return self.status is WorkflowStatus.FAILED and not is_undone

    @property
    def is_settled(self) -> bool:
        """Nothing more will happen to it."""
        is_busy = self.round.pending or self.progress.undoing_children
        return self.has_ended and not (self.can_be_retried or is_busy)

    def limit(self, budget: str) -> int | None:
        return self.progress.raised_budgets.get(budget, self.plan.budgets.get(budget))

    def used(self, budget: str) -> int:
        return (
            self.row.state_bytes if budget == "state_bytes" else self.progress.used.get(budget, 0)
        )

    def check(self, budget: str, needs: int) -> None:
        if (limit := self.limit(budget)) is not None and needs > limit:
            raise RunFailure(f"max_{budget} is {limit}, and the run needs {needs}")

    def charge(self, **amounts: int) -> None:
        """Take from each of these budgets, or from none."""
        totals = {budget: self.used(budget) + amount for budget, amount in amounts.items()}
        for budget, total in totals.items():
            self.check(budget, total)
        self.progress.used |= totals

    def to_row(self, now: float) -> RunRow:
        row, progress = self.row, self.progress
        is_working = progress.phase is Phase.WORKING
        if self.is_active:
            is_waiting = is_working and self.step.kind in _WAITS
            self.status = WorkflowStatus.WAITING if is_waiting else WorkflowStatus.RUNNING
        timers = (progress.deadline, self.round.wake_at if is_working else None)
        row.status = self.status.value
        row.due_at = min(filter(None, timers), default=None) if self.is_active else None
        row.finished_at = (row.finished_at or now) if self.has_ended else None
        row.settled_at = (row.settled_at or now) if self.is_settled else None
        row.progress = msgspec.json.encode(progress).decode()
        return row
