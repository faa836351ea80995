"""What the manual says of a queue, in memory. It shares no code with Queuety.

Time is in whole days, so the seconds that a test really takes never matter.
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import count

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
    fair_key: str | None = None
    expires_after: int = 0
    debounce_for: int | None = None  # all debounced jobs are twins
    debounce_max: int | None = None
    on_burial: str | None = None  # the jobs that say this make one sequence

    @property
    def is_debounced(self):
        return self.debounce_for is not None

    @property
    def is_limited(self):
        return bool(self.is_exclusive or self.is_debounced or self.on_burial)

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
    first_due: int | None = None  # None while it awaits a parent
    was_retried: bool = False
    has_expired: bool = False
    asked_to_be: str | None = None
    is_replaced: bool = False  # a twin took its key while it was stopping
    since: int = 0  # the day from which debounce_max counts
    turn: int = 0  # its place in the sequence

    @property
    def is_in_sequence(self):
        holds = self.status == "buried" and self.order.on_burial == "hold" and not self.has_expired
        return holds or bool(self.order.on_burial and self.status in LIVE)

    @property
    def is_stopping(self):
        return self.status == "processing" and bool(self.asked_to_be)

    @property
    def has_succeeded(self):
        return self.status == "completed" and not self.skipped

    @property
    def kept_until(self):
        return self.ended + self.order.unique_for * self.has_succeeded

    @property
    def place(self):
        return -self.order.priority, self.id

    def must_precede(self, later):
        """Of two in one line. Fair keys may take their turns in any order."""
        ours, theirs = self.order, later.order
        is_same_key = ours.fair_key == theirs.fair_key
        return not ours.is_limited and (is_same_key or ours.priority > theirs.priority)


class Model:
    def __init__(self):
        self.today = 0
        self.jobs = []
        self.paused = set()
        self.held_until = 0  # the day on which the exclusive group may run again
        self.last_debounced = None
        self.turns = count()

    def find(self, job_id):
        for job in self.jobs:
            if job.id == job_id:
                return job
        raise Refused("JobNotFound")

    def twin(self, order):
        for job in self._sharing_key(order):
            is_live = job.status in LIVE or job.kept_until > self.today
            if is_live and not (job.is_stopping or job.is_replaced):
                return job
        return None

    def dispatch(self, orders, *, chained=False):
        """Gives an entry for each order. A new one has no id yet."""
        for order in orders:
            if order.is_debounced and (chained or order.unique or order.after or order.on_burial):
                raise Refused("OptionError")
        parents = [{self.find(job_id) for job_id in order.after} for order in orders]
        if chained and (twin := self.twin(orders[0])):
            return [twin]
        entries = []
        for order, named in zip(orders, parents, strict=True):
            awaits = {job for job in named if not job.has_succeeded}
            if order.is_debounced:
                entry = self._debounce(order)
            elif not (entry := self.twin(order)):
                entry = Entry(order, self.today + order.delay, awaits, turn=next(self.turns))
                entry.awaits.update(entries[-1:] if chained else ())
                entry.first_due = None if entry.awaits else entry.due
                self.jobs.append(entry)
                self._take_key(entry)
            entries.append(entry)
        for entry in entries:
            if not entry.id and any(parent.status in OVER for parent in entry.awaits):
                self._end(entry, "cancelled")
        return entries

    def claimable(self, queue):
        """In the order of their line. None means every queue."""
        running = [job for job in self.jobs if job.status == "processing"]
        is_taken = any(job.order.is_exclusive for job in running) or self.held_until > self.today
        sequence = [job for job in self.jobs if job.is_in_sequence]
        front = min(sequence, key=lambda job: (job.turn, job.id), default=None)
        due = (
            job
            for job in self._served(queue)
            if job.status == "pending" and job.due <= self.today and not job.awaits
            if job is front or not job.order.on_burial
            if not any(twin.is_stopping for twin in self._sharing_key(job.order))
            if not (job.order.is_debounced and any(each.order.is_debounced for each in running))
        )
        free = (job for job in due if not (job.order.is_exclusive and is_taken))
        return sorted(free, key=lambda job: job.place)

    def flush(self, queue):
        """Gives how often each job ran, and how often its failure hook did."""
        runs, hooks = Counter(), Counter()
        self.expire()
        while due := self.claimable(queue):
            job = due[0]
            self.start(job)
            self.finish(job, (*job.order.script[job.runs :], "succeed")[0])
            job.runs += 1
            runs[job.id] += 1
        for job in self._served(queue):
            hooks[job.id], job.owed_hooks = job.owed_hooks, 0
        return runs, hooks

    def expire(self):
        for job in self.jobs:
            lasts = 0 if job.was_retried or job.first_due is None else job.order.expires_after
            if lasts and job.status == "pending" and job.first_due + lasts <= self.today:
                job.has_expired = True
                self._end(job, "buried" if job.attempts else "cancelled", "JobExpired")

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
        if job.status == "pending" and self.is_superseded(job):
            self._end(job, "cancelled")

    def is_superseded(self, job):
        return job.order.is_debounced and job is not self.last_debounced

    def can_retry(self, job):
        is_over = job.status in ("buried", "cancelled")
        would_block = job.order.on_burial and self._awaits_cancelled(job)
        return is_over and not (self.twin(job.order) or self.is_superseded(job) or would_block)

    def retry(self, job_id):
        job = self.find(job_id)
        if not self.can_retry(job):
            raise Refused("JobStateError")
        if not job.is_in_sequence:
            waiting = [each.turn for each in self._dependants(job) if each.is_in_sequence]
            job.turn = min([next(self.turns), *waiting])
        job.status, job.due = "pending", self.today
        job.was_retried, job.has_expired = True, False
        self._take_key(job)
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

    def _debounce(self, order):
        job = self.last_debounced
        if job not in self.jobs or job.status != "pending":
            job = self.last_debounced = Entry(order, 0, set(), since=self.today)
            self.jobs.append(job)
        job.since = self.today if job.attempts else job.since
        due = min(self.today + order.debounce_for, job.since + (order.debounce_max or 1000))
        job.order, job.attempts, job.due = order, 0, max(due, self.today + order.delay)
        job.first_due, job.was_retried = job.due, False
        return job

    def _dependants(self, parent):
        for child in self.jobs:
            if parent in child.awaits and child.status != "cancelled":
                yield from (child, *self._dependants(child))

    def _awaits_cancelled(self, job):
        parents = (parent for parent in job.awaits if parent in self.jobs)
        return any(each.status == "cancelled" or self._awaits_cancelled(each) for each in parents)

    def _sharing_key(self, order):
        return [job for job in self.jobs if order.key and job.order.key == order.key]

    def _take_key(self, job):
        for twin in self._sharing_key(job.order):
            twin.is_replaced = twin is not job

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
                if child.awaits == {job}:
                    child.first_due = max(child.due, self.today)
                child.awaits.discard(job)
        else:
            self._cancel_children(job)

    def _cancel_children(self, parent):
        for child in self.jobs:
            if parent in child.awaits and child.status == "pending":
                self._end(child, "cancelled")
