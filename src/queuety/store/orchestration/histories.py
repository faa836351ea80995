"""The histories of durable functions' runs. A row is a page of entries, and never changes."""

from __future__ import annotations

from collections.abc import Sequence

import msgspec
from msgspec import Raw
from sqlalchemy import select

from queuety.store.db.sql import param
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables.orchestration import histories

LARGEST_PAGE = 256_000  # bytes, unless one entry is larger

_ADD = histories.insert().inline()
_PAGES = (
    select(histories.c.upto, histories.c.entries)
    .where(histories.c.run_id == param("run", histories.c.run_id))
    .where(histories.c.upto > param("first", histories.c.upto))
    .order_by(histories.c.upto)
)
_decode_page = msgspec.json.Decoder(list[Raw]).decode


def add(tx: Transaction, run_id: int, upto: int, entries: Sequence[Raw]) -> None:
    """These entries make the history `upto` long."""
    page, size = [], 0
    for length, entry in enumerate(entries, upto - len(entries) + 1):
        page.append(entry)
        size += len(entry)
        if size >= LARGEST_PAGE or length == upto:
            tx.send(_ADD, run_id=run_id, upto=length, entries=msgspec.json.encode(page).decode())
            page, size = [], 0


def between(tx: Transaction, run_id: int, first: int, upto: int) -> list[Raw]:
    """The entries numbered from `first`, and below `upto`."""
    found: list[Raw] = []
    for length, text in tx.rows(_PAGES, run=run_id, first=first) if first < upto else ():
        page = _decode_page(text)
        found += page[max(0, first - (length - len(page))) :]
    return found[: upto - first]
