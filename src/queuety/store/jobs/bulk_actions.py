"""Changes to any number of jobs, made in slices so that no transaction is long."""

from __future__ import annotations

import time
from array import array
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from queuety.jobs.selection import Selection
from queuety.store.db.database import Database
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import actions, newer_jobs
from queuety.store.jobs.purging import Purge
from queuety.store.jobs.states import JobRow, State
from queuety.store.orchestration import retention
from queuety.store.queries import job_records, side_effects
from queuety.store.queries.job_search import Search


class Matches:
    """The jobs that match a selection now. Each method yields how many a slice changed.

    A job is changed only if it still matches once it is locked, and none is added to them later.
    """

    def __init__(self, store: Database, selection: Selection) -> None:
        self._store = store
        as_of = selection.as_of or store.read(job_records.now)
        self._search = store.read(Search, replace(selection, as_of=as_of))
        self._ids = array("q")
        for job_ids in self._search.slices(store):
            self._ids.extend(job_ids)
        self._ids.reverse()

    def __len__(self) -> int:
        return len(self._ids)

    def __iter__(self) -> Iterator[int]:
        return iter(self._ids)

    def keep_only(self, job_ids: Container[int]) -> None:
        self._ids = array("q", (job_id for job_id in self._ids if job_id in job_ids))

    def newest(self, count: int) -> list[int]:
        return self._ids[-count:].tolist()[::-1]

    def side_effects(self) -> side_effects.SideEffects:
        return side_effects.of(self._store, self._ids)

    def cancel(self) -> Iterator[int]:
        def cancel(tx: Transaction, job_ids: Sequence[int]) -> int:
            rows = self._lock(tx, job_ids)
            actions.cancel_all(tx, rows)
            # A dependant that a later slice would have reached is cancelled with its parent.
            ended = (each.job.id for each in tx.setbacks if each.state is State.CANCELLED)
            return len(rows) + sum(job_id > job_ids[-1] and self._has(job_id) for job_id in ended)

        return (self._store.write(cancel, job_ids) for job_ids in self._slices())

    def retry(self) -> Iterator[int]:
        def retry(tx: Transaction, job_ids: Sequence[int]) -> int:
            rows = self._lock(tx, job_ids)
            retried = {job.id for job in rows} - actions.retry_all(tx, rows).keys()
            # A run cancels at once a job that it no longer waits for.
            return len(retried - {each.job.id for each in tx.setbacks})

        return (self._store.write(retry, job_ids) for job_ids in self._slices())

    def delete(self) -> Iterator[int]:
        def delete(tx: Transaction, job_ids: Sequence[int]) -> int:
            rows = self._lock(tx, job_ids)
            actions.delete_all(tx, rows)
            return len(rows)

        # Dependants go first, or the loss of their parents would cancel them out of the selection.
        return (self._store.write(delete, job_ids) for job_ids in self._slices(newest_first=True))

    def update(
        self,
        queue: str | None = None,
        priority: int | None = None,
        delay: float | datetime | None = None,
    ) -> Iterator[int]:
        def change(tx: Transaction, job_ids: Sequence[int]) -> int:
            return actions.update_all(tx, self._lock(tx, job_ids), queue, priority, delay)

        return (self._store.write(change, job_ids) for job_ids in self._slices())

    def _slices(self, *, newest_first: bool = False) -> Iterator[Sequence[int]]:
        starts = range(0, len(self._ids), actions.SLICE)
        held = 0.0
        for start in reversed(starts) if newest_first else starts:
            if self._store.dialect.is_local:
                time.sleep(held)  # SQLite has one writer, so leave it to others for half the time
            began = time.monotonic()
            yield self._ids[start : start + actions.SLICE]
            held = min(time.monotonic() - began, 0.1)

    def _lock(self, tx: Transaction, job_ids: Sequence[int]) -> list[JobRow]:
        rows = actions.lock(tx, job_ids)
        matching = self._search.sift(tx, job_ids)
        return [
            job
            for job in rows
            if job.id in matching and not (job.owner and newer_jobs.unknown_owner(tx, job.owner))
        ]

    def _has(self, job_id: int) -> bool:
        place = bisect_left(self._ids, job_id)
        return place < len(self._ids) and self._ids[place] == job_id


def purge(store: Database, days: float) -> Iterator[int]:
    while retention.purge_slice(store, days * 86400):
        pass
    yield from Purge(store, days).run()
