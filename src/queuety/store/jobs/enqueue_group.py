"""Writing the jobs of several unrelated dispatches in one transaction."""

from __future__ import annotations

from collections.abc import Sequence

from queuety.errors import DatabaseUnavailable
from queuety.jobs.drafts import Draft
from queuety.store.db.database import Database
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.enqueue import enqueue_chunks

CHUNK = 1000


def enqueue_group(store: Database, drafts: Sequence[Draft]) -> list[int | Exception]:
    """Gives each job's id, or the error that its dispatch must raise.

    If the insert is refused, each half is tried by itself, until the job at fault stands alone.
    Nothing is tried again after an outage, or after an error that may have come from the commit.
    """
    is_inserting = False

    def insert(tx: Transaction) -> list[int]:
        nonlocal is_inserting
        is_inserting = True
        chunks = (drafts[start : start + CHUNK] for start in range(0, len(drafts), CHUNK))
        ids = enqueue_chunks(tx, chunks).ids
        is_inserting = False
        return ids

    try:
        return list(store.write(insert))
    except Exception as error:
        if len(drafts) == 1 or not is_inserting or isinstance(error, DatabaseUnavailable):
            return [error] * len(drafts)
    middle = len(drafts) // 2
    return enqueue_group(store, drafts[:middle]) + enqueue_group(store, drafts[middle:])
