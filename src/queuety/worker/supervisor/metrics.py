"""Counting attempts in memory, and saving the sums about once a second."""

from __future__ import annotations

import logging
import secrets
import threading
from collections import defaultdict
from collections.abc import Iterable

from queuety.errors import DatabaseError
from queuety.jobs.attempts import HOOK_OWNER, Ending
from queuety.jobs.metrics import AttemptStats
from queuety.store.db.database import Database
from queuety.store.db.transaction import Transaction
from queuety.store.queries import metrics
from queuety.store.queries.metrics import Slot
from queuety.worker.pool.pending_writes import Finished

SAVE_EVERY = 1.0
_COUNTED = (Ending.COMPLETED, Ending.FAILED, Ending.GAVE_UP)

logger = logging.getLogger("queuety.worker")


class Metrics:
    def __init__(self, store: Database) -> None:
        self._store = store
        self._source = secrets.randbits(62)
        self._lock = threading.Lock()
        self._fresh: dict[tuple[str, str], AttemptStats] = defaultdict(
            AttemptStats
        )  # by queue and handler
        self._totals: dict[Slot, AttemptStats] = defaultdict(AttemptStats)
        self._unsaved: set[Slot] = set()
        self._minute = 0

    def note(self, finished: Finished) -> None:
        for alike in _group(finished):
            job, first = alike[0]
            seconds = [outcome.seconds for _, outcome in alike]
            waited = sum([job.waited for job, _ in alike])
            failed = first.ending is not Ending.COMPLETED
            with self._lock:
                self._fresh[job.queue, job.handler].add_attempts(seconds, waited, failed=failed)

    def run(self, done: threading.Event) -> None:
        while not done.wait(SAVE_EVERY):
            self._try_to_save()
        self._try_to_save()

    def _try_to_save(self) -> None:
        if self._fresh or self._unsaved:
            try:
                self._save()
            except DatabaseError as error:
                logger.debug("Saving the metrics is put off: %s", error)

    def _save(self) -> None:
        # Never backwards, which would start a minute again and overwrite what it had.
        minute = max(self._store.read(metrics.this_minute), self._minute)
        is_new_minute, self._minute = minute > self._minute, minute
        with self._lock:
            fresh, self._fresh = self._fresh, defaultdict(AttemptStats)
        for (queue, handler), stats in fresh.items():
            self._totals[minute, queue, handler].add(stats)
            self._unsaved.add((minute, queue, handler))
        self._store.write(self._write, is_new_minute)
        self._unsaved.clear()
        for slot in [slot for slot in self._totals if slot[0] < minute]:
            del self._totals[slot]

    def _write(self, tx: Transaction, purge: bool) -> None:
        if purge:
            metrics.purge(tx)
        metrics.save(tx, self._source, {slot: self._totals[slot] for slot in self._unsaved})


def _group(finished: Finished) -> Iterable[Finished]:
    """The attempts that count, by queue, handler and ending."""
    queue, handler = finished[0][0].queue, finished[0][0].handler
    # A run of quick jobs is usually all one kind, and seeing that costs far less than sorting.
    if not [
        1 for job, o in finished if not o.plain or job.handler != handler or job.queue != queue
    ]:
        return [finished]
    groups = defaultdict(list)
    for attempt in finished:
        job, outcome = attempt
        if outcome.ending in _COUNTED and job.owner != HOOK_OWNER:
            groups[job.queue, job.handler, outcome.ending].append(attempt)
    return groups.values()
