"""Deleting the streams of jobs and runs that are gone, a bounded number of items at a time."""

from __future__ import annotations

from collections.abc import Collection

from sqlalchemy import exists, select

from queuety.store.db.database import Database
from queuety.store.db.sql import LIMIT, among, delete_rows, lock_rows, param, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables import jobs
from queuety.store.schema.tables.orchestration import runs
from queuety.store.schema.tables.streams import pages, streams

ITEMS_AT_ONCE = 20_000
SLICE = 1000
SEARCH_EVERY = 3600.0
PAUSE_IN_SEARCH = 1.0
_BEFORE_ALL = -(2**63) + 1

_LOCK = lock_rows(streams, streams.c.stream, streams.c.last_id)
_DELETE = delete_rows(streams)
_DELETE_PAGES = pages.delete().where(among(pages.c.stream))
_DELETE_TAIL = pages.delete().where(
    pages.c.stream == param("key", pages.c.stream),
    pages.c.last_id > param("after", pages.c.last_id),
)
_SHORTEN = update_rows(streams).values(last_id=param("after", streams.c.last_id))
_MARK_OWNERLESS = update_rows(streams).values(ownerless=1)
_OWNERLESS = select(streams.c.stream).where(streams.c.ownerless.is_not(None)).limit(LIMIT)
_NEXT = (
    select(
        streams.c.stream,
        exists().where(jobs.c.id == streams.c.stream).label("has_job"),
        exists().where(runs.c.id == -streams.c.stream).label("has_run"),
    )
    .where(streams.c.stream > param("after", streams.c.stream))
    .order_by(streams.c.stream)
    .limit(LIMIT)
)


def forget(tx: Transaction, keys: Collection[int]) -> None:
    """Delete these streams. What one transaction has no room for is left to `purge_slice`."""
    room, whole, left = ITEMS_AT_ONCE, [], []
    for stream, last_id in tx.rows(_LOCK, ids=keys):
        if last_id <= room:
            whole.append(stream)
        else:
            left.append(stream)
            if room:
                tx.send(_DELETE_TAIL, key=stream, after=last_id - room)
                tx.send(_SHORTEN, ids=[stream], after=last_id - room)
        room = max(room - last_id, 0)
    tx.send(_DELETE_PAGES, ids=whole)
    tx.send(_DELETE, ids=whole)
    tx.send(_MARK_OWNERLESS, ids=left)


def purge_slice(store: Database) -> bool:
    """Gives whether there may be more."""
    if keys := store.read(lambda tx: tx.column(_OWNERLESS, limit=SLICE)):
        store.write(forget, keys)
    return bool(keys)


class OrphanSearch:
    """Finds the streams whose jobs or runs were deleted by a release that does not know streams."""

    def __init__(self, store: Database) -> None:
        self._store = store
        self._after = _BEFORE_ALL

    def __call__(self) -> float:
        """Search one slice. Gives the seconds until the next."""
        found = self._store.read(lambda tx: tx.rows(_NEXT, after=self._after, limit=SLICE))
        if orphans := [stream for stream, *owners in found if not any(owners)]:
            self._store.write(forget, orphans)
        self._after = found[-1][0] if len(found) == SLICE else _BEFORE_ALL
        return PAUSE_IN_SEARCH if len(found) == SLICE else SEARCH_EVERY
