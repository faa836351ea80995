"""What workers did, by the minute. Charts and metrics read this, and never the jobs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, TypeAlias

import msgspec
from sqlalchemy import Select, func, select

from queuety.jobs.metrics import AttemptStats
from queuety.jobs.records import Activity, HandlerMetrics
from queuety.store.db.sql import LIMIT, Upsert, param
from queuety.store.db.transaction import Transaction
from queuety.store.queries.job_records import moment
from queuety.store.schema.tables import rollups

Slot: TypeAlias = tuple[int, str, str]  # minute, queue, handler

LEAST_RETENTION_DAYS = 1
ROWS_PURGED_AT_ONCE = 2000

_SAVE = Upsert(rollups, *AttemptStats.__struct_fields__)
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
_STATS = select(rollups.c.handler, *(rollups.c[name] for name in AttemptStats.__struct_fields__))
_SUMS = select(
    rollups.c.minute, *(func.sum(rollups.c[name]) for name in ("completed", "failed", "waited"))
).group_by(rollups.c.minute)
_BY_QUEUE = select(rollups.c.queue, func.sum(rollups.c.completed + rollups.c.failed)).group_by(
    rollups.c.queue
)
_decode_durations = msgspec.json.Decoder(dict[int, int]).decode


def this_minute(tx: Transaction) -> int:
    return int(tx.now // 60)


def save(tx: Transaction, source: int, stats_by_slot: Mapping[Slot, AttemptStats]) -> None:
    """The values are totals, not increments, so saving twice is harmless."""
    rows = (
        {"minute": minute, "source": source, "queue": queue, "handler": handler}
        | msgspec.structs.asdict(stats)
        | {"durations": msgspec.json.encode(stats.durations).decode()}
        for (minute, queue, handler), stats in stats_by_slot.items()
    )
    tx.run_each(_SAVE, rows)


def purge(tx: Transaction) -> None:
    days = max(tx.store.settings.retention_days, LEAST_RETENTION_DAYS)
    cutoff = max(this_minute(tx) - int(days * 1440), 0)
    expired = tx.rows(_EXPIRED, below=cutoff, limit=ROWS_PURGED_AT_ONCE)
    tx.run_each(_DELETE, (dict(zip(_KEY, key, strict=True)) for key in expired))


def by_handler(tx: Transaction, minutes: int, queue: str | None) -> list[HandlerMetrics]:
    totals: dict[str, AttemptStats] = defaultdict(AttemptStats)
    for handler, *sums, durations in _recent(tx, _STATS, minutes, queue):
        totals[handler].add(AttemptStats(*sums, _decode_durations(durations)))  # type: ignore[call-arg]
    return [
        HandlerMetrics(
            handler=handler,
            count=stats.count,
            failed=stats.failed,
            failure_rate=stats.failed / stats.count,
            median=stats.percentile(50),
            p95=stats.percentile(95),
            slowest=stats.slowest,
            total_seconds=stats.seconds,
            mean_wait=stats.waited / stats.count,
        )
        for handler, stats in sorted(totals.items(), key=lambda item: (-item[1].count, item[0]))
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


def rates_by_queue(tx: Transaction) -> dict[str, float]:
    """Attempts that ended each second, over the minute under way and the one before."""
    seconds = 60 + tx.now % 60
    return {queue: int(ended) / seconds for queue, ended in _recent(tx, _BY_QUEUE, 1, None)}


def _recent(tx: Transaction, query: Select[Any], minutes: int, queue: str | None) -> list[Any]:
    """Rows of the minute under way, and of `minutes` whole ones before it."""
    query = query.where(rollups.c.minute.between(this_minute(tx) - minutes, this_minute(tx)))
    return tx.rows(query if queue is None else query.where(rollups.c.queue == queue))
