"""Changes to any number of jobs, made in slices so that no transaction is long."""

from __future__ import annotations

from collections.abc import Iterator

from queuety.store import lines, manage, retention
from queuety.store.states import State
from queuety.store.store import Store


def retry_buried(store: Store, only_queue: str | None) -> Iterator[int]:
    until = store.read(lambda tx: tx.now)  # so that a job buried again is not retried again
    for queue in [only_queue] if only_queue else store.read(lines.queues_in, [State.BURIED]):
        place: tuple[float, int] | None = (0, 0)
        while place:
            count, place = store.write(manage.retry_buried_slice, queue, place, until)
            yield count


def purge(store: Store, age: float) -> Iterator[int]:
    while retention.purge_slice(store, age):
        pass
    while job_ids := store.read(manage.purgeable, age):
        yield store.write(manage.purge, job_ids)
        if len(job_ids) < manage.SLICE:
            return
