"""What the app reports of workflow runs."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any


class WorkflowStatus(StrEnum):
    RUNNING = "running"
    WAITING = "waiting"
    PAUSED = "paused"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class BudgetUsage:
    used: int
    limit: int | None


@dataclass(frozen=True, kw_only=True)
class WorkflowStep:
    name: str
    kind: str  # the builder's method: then, parallel, for_each, delay, wait_for_signal and so on
    status: str  # pending, completed, compensated or, for the current step, the run's status
    done: int | None  # with `total`: the branches, items or children of the current step
    total: int | None


@dataclass(frozen=True, kw_only=True)
class WorkflowSummary:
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


@dataclass(frozen=True, kw_only=True)
class WorkflowRecord(WorkflowSummary):
    state: dict[str, Any]
    steps: list[WorkflowStep]


@dataclass(frozen=True, kw_only=True)
class WorkflowEvent:
    """One line of a run's timeline."""

    id: int
    at: datetime
    type: str
    step: str | None
    detail: str | None
    job_id: int | None
