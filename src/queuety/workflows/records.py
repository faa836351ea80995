"""What the app reports of workflow runs."""

from __future__ import annotations

from datetime import datetime
from enum import StrEnum
from typing import Any

from msgspec import Struct


class WorkflowStatus(StrEnum):
    """Where a run stands."""

    RUNNING = "running"
    WAITING = "waiting"
    PAUSED = "paused"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"


class BudgetUsage(Struct, frozen=True):
    """How much of one budget a run has used. `limit` is None if it has none."""

    used: int
    limit: int | None


class WorkflowStep(Struct, frozen=True, kw_only=True):
    """One step of a run, and how far it has got."""

    name: str
    kind: str  # the builder's method: then, parallel, for_each, delay, wait_for_signal and so on
    status: str  # pending, completed, compensated or, for the current step, the run's status
    done: int | None  # with `total`: the branches, items or children of the current step
    total: int | None
    # The rest are for a durable function, whose steps are its calls so far. Their kinds are step,
    # call, sleep and wait_for_signal.
    position: int | None = None
    result: Any = None  # as JSON
    error: str | None = None
    job_id: int | None = None  # once it has ended
    child_id: int | None = None
    started_at: datetime | None = None  # when the function could make the call
    finished_at: datetime | None = None
    wait_id: str | None = None  # while it waits for a signal


class WorkflowSummary(Struct, frozen=True, kw_only=True):
    """A run without its state and steps, which may be large."""

    id: int
    name: str
    status: WorkflowStatus
    current_step: str | None  # None once it has completed
    # By cost_units, transitions, for_each_items, state_bytes and started_workflows.
    budget: dict[str, BudgetUsage]
    error: str | None
    signal: str | None  # the name of the signal that it waits for
    waiting_for: str | None  # whatever it waits for, in words
    parent_id: int | None
    created_at: datetime
    finished_at: datetime | None
    version: int | None = None  # at which it began
    is_durable: bool = False  # it is a durable function's
    signals: tuple[str, ...] = ()  # all that it waits for; `signal` is the first
    wait_id: str | None = None  # names this wait, for `app.signal(..., wait=)`
    tags: dict[str, str | int] = {}
    _id_kind = "run"


class WorkflowRecord(WorkflowSummary, frozen=True, kw_only=True):
    """A run, with its state and its steps."""

    state: dict[str, Any]  # a durable function's arguments
    steps: list[WorkflowStep]
    result: Any = None  # what a durable function returned, as JSON


class WorkflowEvent(Struct, frozen=True, kw_only=True):
    """One line of a run's timeline."""

    id: int
    at: datetime
    type: str
    step: str | None
    detail: str | None
    job_id: int | None
    data: Any = None  # what a signal brought
    _id_kind = "event"
