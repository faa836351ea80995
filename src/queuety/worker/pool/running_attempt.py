"""What the supervisor knows of a running attempt. It keeps the deadline, which no job can block."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import inf

from queuety.errors import JobTimeout, WorkerLost
from queuety.jobs.attempts import Assignment, Ending, Failure, Outcome
from queuety.jobs.demands import Demand
from queuety.jobs.ids import is_run
from queuety.worker import protocol
from queuety.worker.pool.emitter import Emitter
from queuety.worker.pool.pending_writes import PendingWrites
from queuety.worker.protocol import Report, StopReason

COUNT_START_AFTER = 0.05  # a job that ends sooner has its start counted with its outcome
SAVE_SPEND_AFTER = 0.1  # likewise for what a step spends


@dataclass(slots=True)
class RunningAttempt:
    assignment: Assignment
    since: float
    limit: float  # seconds; 0 for none
    deadline: float
    stop: StopReason | None = None
    remind_at: float = inf  # a Stop that comes too early is not heard, so it is repeated
    kill_at: float = inf
    count_start_at: float = inf
    spent: int = 0
    save_spend_at: float = inf
    outcome: Outcome | None = None  # once the job has ended, and only its callbacks still run
    was_stopped: bool = False
    emitters: tuple[Emitter, ...] = ()  # one for each job of its chunk, once it has emitted
    throttles: list[Demand] = field(default_factory=list)

    @property
    def due_at(self) -> float:
        deadline = inf if self.stop else self.deadline
        return min(deadline, self.remind_at, self.kill_at, self.count_start_at, self.save_spend_at)

    def call_stop(self, reason: StopReason, now: float, grace: float) -> None:
        if self.stop is None:
            self.stop, self.remind_at = reason, now
        self.kill_at = min(self.kill_at, now + grace)

    def hear(self, report: Report, writes: PendingWrites, now: float) -> None:
        """Take in what the attempt says while it runs."""
        match report:
            case protocol.Emitted(_, text):
                self.emitters = self.emitters or tuple(map(Emitter, self.assignment.jobs))
                for emitter in self.emitters:
                    writes.items.setdefault(emitter, []).append(text)
            case protocol.Ask(job_id, demand, defers):
                if demand.is_lock or (defers and demand.window and not demand.again):
                    writes.offer_hints.append((self.assignment, demand, True))
                writes.asks.append((job_id, self.assignment.claim, demand))
                self.throttles += [demand] if demand.probe else []
            case protocol.Decline(job_id, demand):
                writes.declines.append((job_id, self.assignment.claim, demand))
                writes.offer_hints.append((self.assignment, demand, False))
            case protocol.LockTaken(job_id, lock):
                writes.locks_taken.append((job_id, self.assignment.claim, lock))
            case protocol.Strike(_, throttle):
                writes.strikes.append(throttle)
                self.throttles = [other for other in self.throttles if other != throttle]
            case protocol.Progress(job_id, text):
                writes.progress[job_id, self.assignment.claim] = text
            case protocol.Deadline(_, at, seconds):
                self._move_deadline(at, seconds)
            case protocol.WindowsUsed():
                self.count_start_at = now + COUNT_START_AFTER
            case protocol.Spent(_, total):
                self.spent = total
                if is_run(self.assignment.owner):
                    self.save_spend_at = min(self.save_spend_at, now + SAVE_SPEND_AFTER)
            case protocol.Ended(_, outcome):
                self.outcome, self.was_stopped = outcome, self.stop is not None

    def _move_deadline(self, deadline: float | None, limit: float) -> None:
        self.deadline, self.limit = inf if deadline is None else deadline, limit
        if self.stop is StopReason.TIMEOUT:
            self.stop, self.remind_at, self.kill_at = None, inf, inf

    def lost(self, now: float, how: str, *, by_our_kill: bool) -> Outcome:
        """The outcome of an attempt whose process has ended under it."""
        error: BaseException
        if self.stop is StopReason.TIMEOUT:
            ending = Ending.FAILED
            error = JobTimeout(f"it ran for longer than {self.limit:g} s, and had to be killed")
        elif self.stop or by_our_kill:
            ending = Ending.INTERRUPTED
            error = WorkerLost(
                f"its process was killed to stop {'it' if self.stop else 'another job'}"
            )
        else:
            ending, error = Ending.FAILED, WorkerLost(f"its process {how}")
        job, failure = self.assignment, Failure.of(error)
        return Outcome(
            job.id, job.claim, ending, now - self.since, failure=failure, spent=self.spent
        )
