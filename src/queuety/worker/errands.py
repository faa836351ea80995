"""What the supervisor asks of its ledger, and what it gets back."""

from __future__ import annotations

from dataclasses import dataclass, field

from queuety.jobs.attempts import Assignment
from queuety.store.claim import Capacity, Claimed
from queuety.store.lines import Outlook
from queuety.worker.entries import Entries, Finished
from queuety.worker.pool import Room


@dataclass
class Request:
    worker_id: int
    entries: Entries
    capacity: Capacity | None
    held: dict[int, int] | None  # job to claim, after a commit whose fate is unknown
    is_idle: bool  # nothing is running, and there is nothing to record


@dataclass
class Written:
    """What one transaction has achieved."""

    claimed: Claimed | None = None
    hooks: list[tuple[int, Assignment]] = field(default_factory=list)  # by the buried job's id
    answers: list[tuple[int, bool]] = field(default_factory=list)
    has_woken: bool = False


@dataclass
class Reply:
    written: Written = field(default_factory=Written)
    outlook: Outlook | None = None
    settled: Finished = field(default_factory=list)  # provisional jobs, and what to do with each
    next_chore_in: float = 0
    is_in_doubt: bool = False
    is_drained: bool = False


class Errand:
    """What the supervisor must remember of the request that the ledger is working on."""

    def __init__(self, request: Request, room: Room, sent_at: float) -> None:
        self.worker_id = request.worker_id
        self.room = room
        self.sent_at = sent_at
        self.kept_errors = {o.id for o in request.entries.outcomes if o.keeps_error}
        self.has_entries = bool(request.entries)
        self.is_claiming = request.capacity is not None
