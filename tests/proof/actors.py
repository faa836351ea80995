"""A job that ends as its script says, and a worker that does only what it is told."""

from dataclasses import dataclass
from itertools import count

from queuety import Bury, Defer, Job, current_job
from queuety.jobs.attempts import HOOK_OWNER, Ending, Failure, Outcome
from queuety.jobs.offers import Offers
from queuety.store.cluster import workers
from queuety.store.fairness.worker_turns import WorkerTurns
from queuety.store.jobs import claim, due_work, expiry, outcomes
from queuety.store.limits import admission, gates

DAY = 86400

runs = []  # the ids of jobs, as they ran
hooks = []  # the ids of jobs, as their failure hooks ran


@dataclass
class Scripted(Job):
    script: tuple[str, ...]

    def middleware(self):
        return [self.follow_script]

    def follow_script(self, job, call_next):
        job_id = current_job().id
        self.ending = (*self.script[runs.count(job_id) :], "succeed")[0]
        runs.append(job_id)
        return None if self.ending == "skip" else call_next(job)

    def handle(self):
        match self.ending:
            case "fail":
                raise RuntimeError("as scripted")
            case "bury":
                raise Bury("as scripted")
            case "defer":
                raise Defer(DAY)

    def failed(self, error):
        hooks.append(current_job().id)


def completion_of(job):
    """What an executor reports of a job that returns nothing."""
    return Outcome(job.id, job.claim, Ending.COMPLETED, plain=job.plain, sequence=job.sequence)


class Puppet:
    """Claims one job, and holds it for as long as the test likes, never renewing its hold.

    It calls the store as a supervisor does, since no real worker can be held so still.
    """

    _ids = count(1)

    def __init__(self, app, queue):
        self._store = app._core.store
        self._id = next(self._ids)
        self._store.write(self._serve, [queue])
        self._store.write(expiry.sweep)
        self.job, self._hooks = None, []
        tries = count()
        while not self.job and self._store.write(self._claim, queue):
            assert next(tries) < 100, "claims go round in circles"
        self._store.write(self._serve, [])  # or limits would keep room for its next claim
        # Failure hooks come first in a queue. They are left for the next flush.
        unrun = [Outcome(hook.id, hook.claim, Ending.HANDED_BACK) for hook in self._hooks]
        self._store.write(outcomes.record, unrun)

    def report(self, ending):
        outcome = completion_of(self.job)
        if ending == "fail":
            failure = Failure.of(RuntimeError("as told"))
            outcome = Outcome(self.job.id, self.job.claim, Ending.FAILED, failure=failure)
        self._store.write(outcomes.record, [outcome])

    def _serve(self, tx, queues):
        workers.leave(tx, self._id)
        workers.register(tx, self._id, queues, 1, 1)

    def _claim(self, tx, queue):
        """Gives whether another try may find a job."""
        found = due_work.find_due_work(tx, [queue])
        if found.gates_due:
            gates.mark_due(tx)
        claim.promote(tx, found.to_promote)
        admission.review(tx)
        if not found.ready:
            return bool(tx.woken)
        claimed = claim.claim(
            tx, self._id, [queue], claim.Capacity(1, 1), {}, Offers(), WorkerTurns()
        )
        for job in claimed.assignments:
            if job.owner == HOOK_OWNER:
                self._hooks.append(job)
            else:
                self.job = job
        return True
