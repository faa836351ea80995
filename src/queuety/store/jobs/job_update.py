"""Updating many jobs by id. A backlog's ids are often consecutive, and then one scan finds all."""

from __future__ import annotations

from collections.abc import Set
from typing import Any

from sqlalchemy import ColumnElement

from queuety.store.db.pipeline import Result
from queuety.store.db.sql import param, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables import jobs

SHORTEST_RANGE = 20

_IN_RANGE = jobs.c.id.between(param("first_id", jobs.c.id), param("last_id", jobs.c.id))


class JobUpdate:
    def __init__(self, *conditions: ColumnElement[bool], **values: Any) -> None:
        self._by_list = update_rows(jobs).where(*conditions).values(**values)
        self._by_range = jobs.update().where(_IN_RANGE, *conditions).values(**values)

    def send(self, tx: Transaction, ids: Set[int], **values: Any) -> Result:
        if len(ids) >= SHORTEST_RANGE and not tx.store.dialect.locks_past_ranges:
            first, last = min(ids), max(ids)
            if last - first + 1 == len(ids):
                return tx.send(self._by_range, first_id=first, last_id=last, **values)
        return tx.send(self._by_list, ids=sorted(ids), **values)
