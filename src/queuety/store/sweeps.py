"""Changes to any number of jobs, made in slices so that no transaction is long."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import or_

from queuety.store import burials, lines, manage, retention
from queuety.store.sql import param, seconds
from queuety.store.states import JobRow, State
from queuety.store.store import Store
from queuety.store.tables import jobs
from queuety.store.transaction import Transaction

Change = Callable[[Transaction, Sequence[JobRow]], int]

_BURIED_BETWEEN = (
    lines.line(State.BURIED, jobs.c.sort_key, jobs.c.id)
    .where(jobs.c.sort_key.between(seconds("since"), seconds("until")))
    .where(or_(jobs.c.sort_key > seconds("since"), jobs.c.id > param("above", jobs.c.id)))
)


class Selection(NamedTuple):
    """Which buried jobs are meant. None matches all."""

    queue: str | None
    handler: str | None
    error: str | None  # the type of the last error


def retry_buried(store: Store, selection: Selection) -> Iterator[int]:
    return _sweep(store, selection, lambda tx, rows: len(rows) - len(manage.retry_all(tx, rows)))


def delete_buried(store: Store, selection: Selection) -> Iterator[int]:
    def delete(tx: Transaction, rows: Sequence[JobRow]) -> int:
        manage.delete_all(tx, rows)
        return len(rows)

    return _sweep(store, selection, delete)


def purge(store: Store, age: float) -> Iterator[int]:
    while retention.purge_slice(store, age):
        pass
    while job_ids := store.read(manage.purgeable, age):
        yield store.write(manage.purge, job_ids)
        if len(job_ids) < manage.SLICE:
            return


def _sweep(store: Store, selection: Selection, change: Change) -> Iterator[int]:
    until = store.read(lambda tx: tx.now)  # so that a job buried again is not retried again
    queues = [selection.queue] if selection.queue else store.read(lines.queues_in, [State.BURIED])
    for queue in queues:
        place = (0.0, 0)
        while found := store.read(_buried_after, queue, place, until):
            yield store.write(_change_slice, [job_id for _, job_id in found], selection, change)
            place = found[-1]


def _buried_after(
    tx: Transaction, queue: str, place: tuple[float, int], until: float
) -> list[tuple[float, int]]:
    since, above = place
    return tx.rows(
        _BURIED_BETWEEN, on_queue=queue, since=since, above=above, until=until, limit=manage.SLICE
    )


def _change_slice(tx: Transaction, job_ids: list[int], selection: Selection, change: Change) -> int:
    buried = (job for job in manage.lock(tx, job_ids) if job.state == State.BURIED)
    rows = [job for job in buried if selection.handler in (None, job.handler)]
    if selection.error is not None:
        last_errors = burials.last_errors(tx, [job.id for job in rows])
        matching = {job_id for job_id, (kind, _) in last_errors.items() if kind == selection.error}
        rows = [job for job in rows if job.id in matching]
    return change(tx, rows)
