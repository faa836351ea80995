"""Finding workflow runs, newest first."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Select, or_, select

from queuety.jobs.tags import index_entry
from queuety.store.db.sql import LIMIT, param
from queuety.store.db.transaction import Transaction
from queuety.store.orchestration.runs import COLUMNS, RunRow, to_rows
from queuety.store.schema.tables.orchestration import run_tags, runs

LARGEST_SLICE = 1000

_ADD_TAGS = run_tags.insert().inline()
_WORDS = param("words", runs.c.plan)
_IS_UNFINISHED = or_(*(runs.c.status == each for each in ("running", "waiting", "paused")))
_CONDITIONS = {
    "in_status": runs.c.status == param("in_status", runs.c.status),
    "named": runs.c.name == param("named", runs.c.name),
    "parent": runs.c.parent_id == param("parent", runs.c.id),
    "versioned": runs.c.plan.like(param("versioned", runs.c.plan)),
    "words": _IS_UNFINISHED & (runs.c.plan.like(_WORDS) | runs.c.progress.like(_WORDS)),
}


class RunFilter(NamedTuple):
    status: str | None
    name: str | None
    version: int | None
    signal: str | None
    parent: int | None
    tags: tuple[str, ...]  # as they are indexed


def add_tags(tx: Transaction, run_ids: list[int], tags: Mapping[str, str | int]) -> None:
    entries = [index_entry(name, value) for name, value in tags.items()]
    tx.run_each(_ADD_TAGS, ({"run_id": run, "tag": tag} for tag in entries for run in run_ids))


def candidates(
    tx: Transaction, wanted: RunFilter, before: int | None, size: int
) -> Iterator[RunRow]:
    """Every run that matches, among some that do not.

    A version and a signal are inside JSON, so SQL only rules out the runs that lack their text.
    """
    given = {
        "in_status": wanted.status,
        "named": wanted.name,
        "parent": wanted.parent,
        "versioned": None if wanted.version is None else f'%"version":{wanted.version}%',
        "words": wanted.signal and re.sub("[^A-Za-z0-9]+", "%", f" {wanted.signal} "),
    }
    values = {name: value for name, value in given.items() if value is not None}
    query = _query(tuple(values), len(wanted.tags))
    values |= {f"tag_{number}": tag for number, tag in enumerate(wanted.tags)}
    before = 2**63 - 1 if before is None else before
    while rows := to_rows(tx.rows(query, before=before, limit=size, **values)):
        yield from rows
        if len(rows) < size:
            return
        before, size = rows[-1].id, min(size * 4, LARGEST_SLICE)


@cache
def _query(conditions: tuple[str, ...], tag_count: int) -> Select[Any]:
    query, order = select(*COLUMNS).where(*(_CONDITIONS[name] for name in conditions)), runs.c.id
    for number in range(tag_count):
        tagged = run_tags.alias(f"tagged_{number}")
        has_tag = tagged.c.tag == param(f"tag_{number}", run_tags.c.tag)
        query = query.join_from(runs, tagged, tagged.c.run_id == runs.c.id).where(has_tag)
        order = tagged.c.run_id  # so that the tag's index gives the order
    return query.where(order < param("before", runs.c.id)).order_by(order.desc()).limit(LIMIT)
