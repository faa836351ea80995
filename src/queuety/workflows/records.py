"""What the app reports of workflow runs."""

from __future__ import annotations

from datetime import datetime
from enum import StrEnum
from typing import Any

from msgspec import Struct


class WorkflowStatus(StrEnum):
    RUNNING = "running"
    WAITING = "waiting"
    PAUSED = "paused"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"


class BudgetUsage(Struct, frozen=True):
    used: int
    limit: int | None


class WorkflowStep(Struct, frozen=True, kw_only=True):
    name: str
    kind: str  # the builder's method: then, parallel, for_each, delay, wait_for_signal and so on
    status: str  # pending, completed, compensated or, for the current step, the run's status
    done: int | None  # with `total`: the branches, items or children of the current step
    total: int | None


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


class WorkflowRecord(WorkflowSummary, frozen=True, kw_only=True):
    state: dict[str, Any]
    steps: list[WorkflowStep]


class WorkflowEvent(Struct, frozen=True, kw_only=True):
    """One line of a run's timeline."""

    id: int
    at: datetime
    type: str
    step: str | None
    detail: str | None
    job_id: int | None
