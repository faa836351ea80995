"""What came of each form that the dashboard was sent, so that a second copy changes nothing.

They are in the database because the copies may reach different processes.
"""

from __future__ import annotations

from sqlalchemy import select

from queuety.store.db.sql import LIMIT, NOW, Upsert, delete_rows, select_rows, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables import form_receipts as receipts

KEPT_FOR = 86400
PURGED_AT_ONCE = 100

_ADD = Upsert(receipts)
_READ = select_rows(receipts, receipts.c.sender, receipts.c.outcome)
_SAVE = update_rows(receipts)
_DELETE = delete_rows(receipts)
_OLD = select(receipts.c.digest).where(receipts.c.sent_at < NOW - KEPT_FOR).limit(LIMIT)


def take(tx: Transaction, digest: str, sender: int) -> tuple[bool, str | None]:
    """Whether this sender is the first, and else the first one's outcome if it has one yet."""
    tx.run(_ADD, digest=digest, sender=sender, sent_at=tx.now, outcome=None)
    [(first, outcome)] = tx.rows(_READ, ids=[digest])
    return first == sender, outcome


def settle(tx: Transaction, digest: str, outcome: str | None) -> None:
    """With no outcome, the form may be sent again."""
    if outcome is not None:
        tx.run(_SAVE, ids=[digest], outcome=outcome)
    gone = [digest] if outcome is None else tx.column(_OLD, limit=PURGED_AT_ONCE)
    tx.run(_DELETE, ids=gone)
