"""What the supervisor asks of its database loop, and what it gets back."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING

from queuety.jobs.attempts import Assignment
from queuety.jobs.demands import Verdict
from queuety.jobs.offers import Offers
from queuety.store.fairness.worker_turns import WorkerTurns
from queuety.store.jobs.claim import Capacity, Claimed
from queuety.store.jobs.due_work import DueWork
from queuety.worker.pool.pending_writes import PendingAsk, PendingWrites

if TYPE_CHECKING:
    from queuety.worker.supervisor.database_loop import DatabaseLoop


@dataclass
class Request:
    worker_id: int
    writes: PendingWrites
    capacity: Capacity | None
    held: set[tuple[int, int]] | None  # jobs and claims, after a commit whose fate is unknown
    is_idle: bool  # nothing is running, and there is nothing to record
    offers: Offers = field(default_factory=Offers)
    turns: WorkerTurns = field(default_factory=WorkerTurns)


@dataclass
class Written:
    """What one transaction has achieved."""

    claimed: Claimed | None = None
    hooks: list[tuple[int, Assignment]] = field(default_factory=list)  # by the buried job's id
    answers: list[tuple[PendingAsk, Verdict]] = field(default_factory=list)
    has_woken: bool = False


@dataclass
class Reply:
    loop: DatabaseLoop
    written: Written = field(default_factory=Written)
    due_work: DueWork | None = None
    next_maintenance_in: float = inf
    is_in_doubt: bool = False
    is_drained: bool = False
