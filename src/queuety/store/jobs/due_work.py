"""What a worker could do now, found in one round trip and without taking any lock."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from math import inf

from sqlalchemy import func, select

from queuety.store.cluster import controls
from queuety.store.db.scan_syntax import Render, Scan, ScanSyntax
from queuety.store.db.sql import FOREVER, NOW
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import expiry_timers, queue_heads
from queuety.store.jobs.scan_positions import Heads
from queuety.store.jobs.states import State
from queuety.store.schema.tables import edges, gates

ALL_QUEUES = "*"

_SHARED = (
    NOW,
    select(func.min(gates.c.wake_at)).scalar_subquery(),
    select(func.min(edges.c.unlinked)).where(edges.c.unlinked.is_not(None)).scalar_subquery(),
    expiry_timers.EARLIEST,
)


def _spell_timers(syntax: ScanSyntax, render: Render) -> str:
    due_at = syntax.first("sort_key", State.DELAYED, "wanted.value")
    wanted = syntax.listed(render(queue_heads.QUEUES))
    return f"SELECT wanted.value, {due_at}, {render(*_SHARED)} FROM {wanted}"


_TIMERS = Scan(_spell_timers)


@dataclass
class DueWork:
    controls: controls.Controls
    ready: list[str]  # queues to claim from, in order
    to_promote: list[str]  # queues with delayed jobs to promote
    gates_due: bool = False
    unlinked: bool = False
    expiries_due: bool = False
    quiet_for: float = FOREVER  # until time alone changes any of this
    is_resumed: bool = False  # it did not scan from the head, so may have missed a ready job

    @property
    def has_maintenance(self) -> bool:
        return self.gates_due or self.unlinked or bool(self.to_promote)


def find_due_work(tx: Transaction, wanted: Sequence[str], *, assume_ready: bool = False) -> DueWork:
    """With `assume_ready`, each named queue is given as ready, whatever it holds now."""
    return send_for_due_work(tx, wanted, assume_ready=assume_ready)()


def send_for_due_work(
    tx: Transaction, wanted: Sequence[str], *, assume_ready: bool
) -> Callable[[], DueWork]:
    """Ask with the next round trip. The result waits for the answer."""
    named, wants_all = [queue for queue in wanted if queue != ALL_QUEUES], ALL_QUEUES in wanted
    positions = tx.store.scan_positions
    head_scan_in = positions.head_scan_in if positions else inf
    read_heads = _look_for_ready(tx, named, wants_all=wants_all, assume_ready=assume_ready)
    timers = tx.send_query(_TIMERS, queues=named or [""])  # the shared columns need a row
    # A job that is due later than this will be seen by another look first.
    ahead = 2 * tx.store.settings.worker_sleep
    others = queue_heads.timed_heads(tx, State.DELAYED, ahead=ahead) if wants_all else None
    read_controls = controls.send_for(tx)

    def read() -> DueWork:
        heads, told = read_heads(), read_controls()
        _, _, now, wake_at, unlinked, expires_at = timers.rows[0]
        due_at = {
            queue: moment
            for queue, moment, *_ in (*timers.rows, *(others.rows if others else ()))
            if moment is not None and queue not in told.paused
        }
        due = {queue for queue, moment in due_at.items() if moment <= now}
        has_jobs = {*heads, *due, *(named if assume_ready else ())} - told.paused
        ready = _in_order(wanted, has_jobs, heads)
        waits = [moment - now for moment in (*due_at.values(), wake_at) if moment is not None]
        expiries_due = expires_at is not None and expires_at <= now
        if expires_at is not None and not expiries_due:  # a due one may be locked for minutes
            waits.append(expires_at - now)
        return DueWork(
            told,
            ready,
            to_promote=[queue for queue in ready if queue in due],
            gates_due=wake_at is not None and wake_at <= now,
            unlinked=bool(unlinked),
            expiries_due=expiries_due,
            quiet_for=max(0, min(FOREVER, head_scan_in, *waits)),
            is_resumed=head_scan_in < inf,
        )

    return read


def _look_for_ready(
    tx: Transaction, named: list[str], *, wants_all: bool, assume_ready: bool
) -> Callable[[], Heads]:
    if positions := tx.store.scan_positions:
        return positions.look(tx, named, at_all=wants_all)
    if wants_all:
        result = queue_heads.send_scan(tx, queue_heads.ALL_READY)
        return lambda: {queue: (key, job_id or 0) for queue, key, job_id in result.rows}
    result = tx.send_query(queue_heads.NAMED_READY, queues=[] if assume_ready else named)
    return lambda: {queue: (0, 0) for (queue,) in result.rows}


def _in_order(wanted: Sequence[str], queues: Collection[str], heads: Heads) -> list[str]:
    """`*` stands for every queue not named, the one with the foremost job first."""
    others = sorted({*queues} - {*wanted}, key=lambda name: (heads.get(name, (FOREVER, 0)), name))
    expanded = (queue for name in wanted for queue in (others if name == ALL_QUEUES else [name]))
    return [queue for queue in expanded if queue in queues]
