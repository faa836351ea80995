"""One run: where it has got to, and what it has used."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum

import msgspec

from queuety.jobs.drafts import Draft
from queuety.store.cluster import releases
from queuety.store.orchestration.runs import RunRow
from queuety.support import unknown_fields
from queuety.workflows.durable.progress import DurableProgress
from queuety.workflows.durable.turns import Report
from queuety.workflows.plan import Kind, Step, decode_plan, unknown_in_plan
from queuety.workflows.records import WorkflowStatus

SMALL_STATE = 8_000  # bytes; such a state travels in its run's row, and in its steps' payloads

RETRY_RESERVED_AFTER = 1.0  # seconds; a caller that rolls its answer back tells nobody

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
    spending: dict[int, int] = {}  # by running job, how much of `used` its attempt has spent
    raised_budgets: dict[str, int] = {}
    deadline: float | None = None
    error: str | None = None
    completed: set[int] = set()
    compensated: set[int] = set()
    iterations: dict[int, int] = {}
    awaited_by: int = 0  # the token of its parent's round, or 1 + the position of its call
    undoing_children: int = 0  # its own compensations wait for these to settle
    holds_up_parent: bool = False  # it is one of its parent's `undoing_children`
    called_hooks: list[str] = []
    durable: DurableProgress | None = None  # only a durable function's run has it


_decode_progress = msgspec.json.Decoder(Progress).decode


class RunState:
    def __init__(self, row: RunRow) -> None:
        self.id = row.id
        self.row = row
        self.plan = decode_plan(row.plan)
        self.unknown = unknown_in_plan(row.plan)  # if set, only a newer worker may advance it
        self.progress = _decode_progress(row.progress)
        self.status = WorkflowStatus(row.status)
        # The rest lasts for one transaction.
        self.outputs: dict[int, str] = {}  # by branch
        self.new_jobs: list[Draft] = []
        self.steps_entered = 0
        self.payer: RunState | None = None  # its parent, if it spends from that one's budget
        self.is_new = False
        self.has_failed = False  # even if it was then cancelled, or retried
        self.is_reserved = False  # a caller's open transaction is answering one of its waits
        self.report: Report | None = None  # of a durable function's turn
        self.changed_children: list[RunState] = []  # those of a durable function that have ended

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
        if self.progress.durable:
            return self.progress.durable.step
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
        is_over = self.progress.durable and self.progress.durable.is_over
        return self.status is WorkflowStatus.FAILED and not (is_undone or is_over)

    @property
    def takes_turns(self) -> bool:
        """Whether it has a durable function, which may go on now."""
        durable, phase = self.progress.durable, self.progress.phase
        may_go_on = phase is Phase.UNDOING or (phase is Phase.WORKING and self.is_active)
        return may_go_on and durable is not None and not durable.is_over

    @property
    def has_stopped(self) -> bool:
        """It has ended, and so have its jobs and its compensations."""
        is_busy = self.round.pending or self.progress.undoing_children or self.takes_turns
        return self.has_ended and not is_busy

    @property
    def is_settled(self) -> bool:
        """Nothing more will happen to it."""
        return self.has_stopped and not self.can_be_retried

    @property
    def payers(self) -> list[RunState]:
        """The runs whose cost units it spends, itself first."""
        return [self, *self.payer.payers] if self.payer else [self]

    @property
    def may_share_budget(self) -> bool:
        return bool(self.payer) or any(step.share_budget for step in self.plan.steps)

    @property
    def is_overdrawn(self) -> bool:
        return self.overdraft("cost_units", self.used("cost_units")) is not None

    def limit(self, budget: str) -> int | None:
        return self.progress.raised_budgets.get(budget, self.plan.budgets.get(budget))

    def used(self, budget: str) -> int:
        return (
            self.row.state_bytes if budget == "state_bytes" else self.progress.used.get(budget, 0)
        )

    def overdraft(self, budget: str, needs: int) -> str | None:
        """What is wrong, if the budget is less than the run needs."""
        if (limit := self.limit(budget)) is not None and needs > limit:
            return f"max_{budget} is {limit}, and the run needs {needs}"
        return None

    def check(self, budget: str, needs: int) -> None:
        if overdraft := self.overdraft(budget, needs):
            raise RunFailure(overdraft)

    def cost_overdraft(self, units: int = 0) -> str | None:
        """What is wrong, if its own budget or one that it shares has no room for these."""
        for payer in self.payers:
            if overdraft := payer.overdraft("cost_units", payer.used("cost_units") + units):
                is_own = payer is self
                return overdraft if is_own else f"it shares run {payer.id}'s budget: {overdraft}"
        return None

    def charge(self, cost_units: int | None = None, **amounts: int) -> None:
        """Take from each of these budgets, or from none."""
        totals = {budget: self.used(budget) + amount for budget, amount in amounts.items()}
        for budget, total in totals.items():
            self.check(budget, total)
        if cost_units is not None:
            if overdraft := self.cost_overdraft(cost_units):
                raise RunFailure(overdraft)
            self.add_cost(cost_units)
        self.progress.used |= totals

    def add_cost(self, units: int) -> None:
        for payer in self.payers:
            payer.progress.used["cost_units"] = payer.used("cost_units") + units

    def to_row(self, now: float) -> RunRow:
        if self.unknown:
            return self._to_row_for_newer_worker(now)
        row, progress = self.row, self.progress
        if self.is_active:
            self.status = WorkflowStatus.WAITING if self._is_waiting() else WorkflowStatus.RUNNING
        row.status = self.status.value
        row.due_at = min(filter(None, self._timers()), default=None)
        if self.is_reserved and self.is_active:
            row.due_at = now + RETRY_RESERVED_AFTER
        row.finished_at = (row.finished_at or now) if self.has_ended else None
        row.settled_at = (row.settled_at or now) if self.is_settled else None
        row.progress = msgspec.json.encode(progress).decode()
        return row

    def _is_waiting(self) -> bool:
        if self.progress.phase is not Phase.WORKING:
            return False
        if durable := self.progress.durable:
            return not self.round.pending or durable.outdated_turns > 0
        return self.step.kind in _WAITS

    def _timers(self) -> Iterator[float | None]:
        if self.is_active:
            yield self.progress.deadline
            yield self.round.wake_at if self.progress.phase is Phase.WORKING else None
        if self.progress.durable and self.takes_turns and not self.round.token:
            yield from (wait.wake_at for wait in self.progress.durable.waits)

    def _to_row_for_newer_worker(self, now: float) -> RunRow:
        """Keep what its jobs did, and set its timer, so that a newer worker goes on from there."""
        row, stored = self.row, self.row.progress
        row.status = self.status.value
        row.due_at = now + releases.pause_for_newer_worker(now - row.created_at)
        row.progress = unknown_fields.encode_keeping(
            self.progress, stored, _decode_progress(stored)
        )
        return row
