"""What the manual says of a queue, in memory. It shares no code with Queuety.

Time is in whole days, so the seconds that a test really takes never matter.
"""

from collections import Counter
from dataclasses import dataclass, field

LIVE = ("pending", "processing")
OVER = ("completed", "cancelled")
ERROR_OF = {"fail": "RuntimeError", "bury": "Bury", "lost": "WorkerLost"}


class Refused(Exception):
    """Its argument is the name of the error that Queuety must raise."""


@dataclass(frozen=True)
class Order:
    """One job, as it is dispatched."""

    script: tuple = ()  # how its first runs end; later ones succeed
    queue: str = "a"
    priority: int = 1
    delay: int = 0
    max_attempts: int = 2
    backoff: int = 0
    unique: bool | str = False
    unique_for: int = 0
    after: tuple = ()
    is_exclusive: bool = False  # in a group that runs one job at a time

    @property
    def key(self):
        return ("payload", self.script) if self.unique is True else self.unique


@dataclass(eq=False)
class Entry:
    order: Order
    due: int
    awaits: set  # the parents that have not completed
    id: int = 0
    status: str = "pending"
    skipped: bool = False
    attempts: int = 0
    runs: int = 0
    errors: list = field(default_factory=list)
    ended: int = 0
    owed_hooks: int = 0
    asked_to_be: str | None = None

    @property
    def has_succeeded(self):
        return self.status == "completed" and not self.skipped

    @property
    def kept_until(self):
        return self.ended + self.order.unique_for * self.has_succeeded

    @property
    def place(self):
        return -self.order.priority, self.id


class Model:
    def __init__(self):
        self.today = 0
        self.jobs = []
        self.paused = set()

    def find(self, job_id):
        for job in self.jobs:
            if job.id == job_id:
                return job
        raise Refused("JobNotFound")

    def twin(self, order):
        for job in self.jobs:
            is_live = job.status in LIVE or job.kept_until > self.today
            if order.key and job.order.key == order.key and is_live:
                return job
        return None

    def dispatch(self, orders, *, chained=False):
        """Gives an entry for each order. A new one has no id yet."""
        parents = [{self.find(job_id) for job_id in order.after} for order in orders]
        if chained and (twin := self.twin(orders[0])):
            return [twin]
        entries = []
        for order, named in zip(orders, parents, strict=True):
            awaits = {job for job in named if not job.has_succeeded}
            if not (entry := self.twin(order)):
                entry = Entry(order, self.today + order.delay, awaits)
                entry.awaits.update(entries[-1:] if chained else ())
                self.jobs.append(entry)
            entries.append(entry)
        for entry in entries:
            if not entry.id and any(parent.status in OVER for parent in entry.awaits):
                self._end(entry, "cancelled")
        return entries

    def claimable(self, queue):
        """In the order of their line. None means every queue."""
        is_taken = any(job.status == "processing" and job.order.is_exclusive for job in self.jobs)
        due = (
            job
            for job in self._served(queue)
            if job.status == "pending" and job.due <= self.today and not job.awaits
        )
        free = (job for job in due if not (job.order.is_exclusive and is_taken))
        return sorted(free, key=lambda job: job.place)

    def flush(self, queue):
        """Gives how often each job ran, and how often its failure hook did."""
        runs, hooks = Counter(), Counter()
        while due := self.claimable(queue):
            job = due[0]
            self.start(job)
            self.finish(job, (*job.order.script[job.runs :], "succeed")[0])
            job.runs += 1
            runs[job.id] += 1
        for job in self._served(queue):
            hooks[job.id], job.owed_hooks = job.owed_hooks, 0
        return runs, hooks

    def start(self, job):
        job.status, job.asked_to_be = "processing", None
        job.attempts += 1

    def finish(self, job, ending):
        if ending in ("succeed", "skip"):
            job.skipped = ending == "skip"
            self._end(job, "completed")
        elif job.asked_to_be:
            self._end(job, job.asked_to_be)
        elif ending == "defer":
            job.status, job.due, job.attempts = "pending", self.today + 1, job.attempts - 1
        elif ending == "bury" or job.attempts >= job.order.max_attempts:
            self._end(job, "buried", ERROR_OF[ending])
        else:
            job.errors.append((job.attempts, ERROR_OF[ending]))
            job.status, job.due = "pending", self.today + job.order.backoff * (ending == "fail")

    def retry(self, job_id):
        job = self.find(job_id)
        if job.status not in ("buried", "cancelled") or self.twin(job.order):
            raise Refused("JobStateError")
        job.status, job.due = "pending", self.today
        job.awaits = {parent for parent in job.awaits if parent in self.jobs and not parent.skipped}

    def cancel(self, job_id):
        job = self.find(job_id)
        if job.status in OVER:
            return False
        self._stop(job, "cancelled")
        return True

    def bury(self, job_id):
        job = self.find(job_id)
        if job.status not in LIVE:
            raise Refused("JobStateError")
        self._stop(job, "buried")

    def delete(self, job_id):
        job = self.find(job_id)
        if job.status == "processing":
            raise Refused("JobStateError")
        self.jobs.remove(job)
        self._cancel_children(job)

    def purge(self, days):
        old = [j for j in self.jobs if j.status in OVER and j.kept_until + days <= self.today]
        for job in old:
            self.delete(job.id)
        return len(old)

    def _served(self, queue):
        queues = {job.order.queue for job in self.jobs} if queue is None else {queue}
        return [job for job in self.jobs if job.order.queue in queues - self.paused]

    def _stop(self, job, status):
        if job.status == "processing":
            job.asked_to_be = status
        else:
            self._end(job, status)

    def _end(self, job, status, error="Bury"):
        job.status, job.ended = status, self.today
        if status == "buried":
            job.errors.append((job.attempts, error))
            job.owed_hooks += 1
        elif job.has_succeeded:
            for child in self.jobs:
                child.awaits.discard(job)
        else:
            self._cancel_children(job)

    def _cancel_children(self, parent):
        for child in self.jobs:
            if parent in child.awaits and child.status == "pending":
                self._end(child, "cancelled")
