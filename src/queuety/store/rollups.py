"""What workers did, by the minute. Charts and metrics read this, and never the jobs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, TypeAlias

import msgspec
from sqlalchemy import Select, func, select

from queuety.jobs.records import Activity, HandlerMetrics
from queuety.jobs.tallies import Tally
from queuety.store.reports import moment
from queuety.store.sql import LIMIT, Upsert, param
from queuety.store.tables import rollups
from queuety.store.transaction import Transaction

Slot: TypeAlias = tuple[int, str, str]  # minute, queue, handler

LEAST_RETENTION_DAYS = 1
ROWS_PURGED_AT_ONCE = 2000

_SAVE = Upsert(rollups, *Tally.__struct_fields__)
_KEY = {f"of_{column.name}": column for column in rollups.primary_key}
# On MySQL a DELETE of a range waits for the row just past it, which is another worker's.
_EXPIRED = (
    select(*_KEY.values())
    .where(rollups.c.minute < param("below", rollups.c.minute))
    .order_by(rollups.c.minute)
    .limit(LIMIT)
    .with_for_update(skip_locked=True)
)
_DELETE = rollups.delete().where(*(column == param(name, column) for name, column in _KEY.items()))
_TALLIES = select(rollups.c.handler, *(rollups.c[name] for name in Tally.__struct_fields__))
_SUMS = select(
    rollups.c.minute, *(func.sum(rollups.c[name]) for name in ("completed", "failed", "waited"))
).group_by(rollups.c.minute)
_decode_durations = msgspec.json.Decoder(dict[int, int]).decode


def this_minute(tx: Transaction) -> int:
    return int(tx.now // 60)


def save(tx: Transaction, source: int, tallies: Mapping[Slot, Tally]) -> None:
    """The values are totals, not increments, so saving twice is harmless."""
    rows = (
        {"minute": minute, "source": source, "queue": queue, "handler": handler}
        | msgspec.structs.asdict(tally)
        | {"durations": msgspec.json.encode(tally.durations).decode()}
        for (minute, queue, handler), tally in tallies.items()
    )
    tx.run_each(_SAVE, rows)


def purge(tx: Transaction) -> None:
    days = max(tx.store.settings.retention_days, LEAST_RETENTION_DAYS)
    cutoff = max(this_minute(tx) - int(days * 1440), 0)
    expired = tx.rows(_EXPIRED, below=cutoff, limit=ROWS_PURGED_AT_ONCE)
    tx.run_each(_DELETE, (dict(zip(_KEY, key, strict=True)) for key in expired))


def by_handler(tx: Transaction, minutes: int, queue: str | None) -> list[HandlerMetrics]:
    totals: dict[str, Tally] = defaultdict(Tally)
    for handler, *sums, durations in _recent(tx, _TALLIES, minutes, queue):
        totals[handler].add(Tally(*sums, _decode_durations(durations)))  # type: ignore[call-arg]
    return [
        HandlerMetrics(
            handler=handler,
            count=tally.count,
            failed=tally.failed,
            failure_rate=tally.failed / tally.count,
            median=tally.percentile(50),
            p95=tally.percentile(95),
            slowest=tally.slowest,
            total_seconds=tally.seconds,
            mean_wait=tally.waited / tally.count,
        )
        for handler, tally in sorted(totals.items(), key=lambda item: (-item[1].count, item[0]))
    ]


def by_minute(tx: Transaction, minutes: int, queue: str | None) -> list[Activity]:
    sums = {minute: rest for minute, *rest in _recent(tx, _SUMS, minutes, queue)}
    found = []
    for minute in range(this_minute(tx) - minutes, this_minute(tx) + 1):
        completed, failed, waited = sums.get(minute, (0, 0, 0))
        found.append(
            Activity(
                at=moment(minute * 60),
                completed=int(completed),
                failed=int(failed),
                mean_wait=waited / int(completed + failed) if minute in sums else None,
            )
        )
    return found


def _recent(tx: Transaction, query: Select[Any], minutes: int, queue: str | None) -> list[Any]:
    """Rows of the minute under way, and of `minutes` whole ones before it."""
    query = query.where(rollups.c.minute.between(this_minute(tx) - minutes, this_minute(tx)))
    return tx.rows(query if queue is None else query.where(rollups.c.queue == queue))
