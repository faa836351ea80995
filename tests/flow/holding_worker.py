"""A worker that claims several jobs at once, and holds them for as long as a test likes."""

import json
from contextlib import suppress

from queuety.jobs.attempts import Ending, Failure, Outcome
from queuety.store.cluster import workers
from queuety.store.fairness.worker_turns import WorkerTurns
from queuety.store.jobs import expiry, recovery
from queuety.store.jobs.claim import Capacity
from queuety.store.jobs.due_work import find_due_work
from queuety.worker.pool.pending_writes import PendingWrites
from queuety.worker.supervisor import cycle
from queuety.worker.supervisor.requests import Request
from tests.proof.actors import completion_of


class HoldingWorker:
    """Runs cycles as a supervisor does, but its jobs end only when and as it is told."""

    def __init__(self, app, worker_id, queues):
        self.store, self.id, self.queues = app._core.store, worker_id, queues
        self.held, self.turns = [], WorkerTurns()

    def register(self):
        self.store.write(workers.register, self.id, self.queues, 1, 1)

    def get_lost(self):
        self.store.write(workers.leave, self.id)
        self.store.write(recovery.recover)
        self.held, self.turns = [], WorkerTurns()
        self.register()

    def cycle(self, most, endings):
        """End held jobs, each given with its ending. Gives the new ones, and whether it is idle."""
        outcomes = [outcome_of(job, ending) for leader, ending in endings for job in leader.jobs]
        self.held = [job for job in self.held if all(job is not ended for ended, _ in endings)]
        self.turns.refund(outcomes)
        capacity = Capacity(most, (most + 1) // 2) if most else None
        request = Request(self.id, PendingWrites(outcomes), capacity, None, False, turns=self.turns)
        due = self.store.read(find_due_work, self.queues, assume_ready=bool(outcomes))
        if due.expiries_due:
            self.store.write(expiry.sweep)
        written = None
        if outcomes and not due.has_maintenance:
            with suppress(cycle.WrongAssumption):
                written = self.store.write(cycle.record_and_claim_quickly, request, due)
        written = written or self.store.write(cycle.record_and_claim, request, due)
        taken = written.claimed.assignments if written.claimed else []
        self.turns.advance(written.claimed.turns if written.claimed else [], [j.id for j in taken])
        self.held += taken
        return taken, not (outcomes or due.ready or due.has_maintenance or due.expiries_due)


def outcome_of(job, ending):
    if ending is Ending.COMPLETED:
        return completion_of(job)
    failure = Failure("Error", "as told") if ending in (Ending.FAILED, Ending.GAVE_UP) else None
    return Outcome(
        job.id, job.claim, ending, failure=failure, delay=2 * (ending is Ending.DEFERRED)
    )


def number_of(job):
    return json.loads(job.payload)["number"]
