"""Sharing a database with workers of other releases.

A worker leaves work that it does not understand to a newer one. Those of 0.1.0 do not, so a feature
that they would mishandle is refused while one is live. They are known by recording no release.
"""

from __future__ import annotations

import logging
from time import monotonic
from weakref import WeakKeyDictionary

from sqlalchemy import select

from queuety.errors import SchemaError
from queuety.store.db.external.joining import JoinedTransaction
from queuety.store.db.pipeline import Result
from queuety.store.db.sql import NOW
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables import workers
from queuety.support.release import RELEASE

RECHECK_AFTER = 1.0  # seconds for which "no such worker" is believed

_OLD_WORKERS = (
    select(workers.c.host, workers.c.pid)
    .where(workers.c.release.is_(None), workers.c.expires_at > NOW)
    .order_by(workers.c.started_at)
)
_clear_until: WeakKeyDictionary[object, float] = WeakKeyDictionary()  # by store
_reported: WeakKeyDictionary[object, set[str]] = WeakKeyDictionary()  # likewise

logger = logging.getLogger("queuety.worker")


def report_left(store: object, what: str, unknown: str) -> None:
    """Warn that work is left for a newer worker, once for each thing that is unknown."""
    if unknown not in (reported := _reported.setdefault(store, set())):
        reported.add(unknown)
        logger.warning(
            "%s has %s, which Queuety %s does not know, so such work is left for a newer worker",
            *(what, unknown, RELEASE),
        )


def pause_for_newer_worker(age: float) -> float:
    """Seconds until work is offered again. They grow, in case no newer worker comes."""
    return min(max(age / 10, 1), 60)


def refusal(what: str, unknown: str) -> SchemaError:
    """For somebody who tries to change such work by hand."""
    return SchemaError(
        f"{what} has {unknown}, which Queuety {RELEASE} does not know: upgrade Queuety"
    )


def require_upgraded_workers(tx: Transaction, feature: str, harm: str) -> None:
    """Raise `SchemaError` if a worker of 0.1.0 is live. Call it before writing anything.

    `harm` finishes the sentence "a worker of 0.1.0 would ...".
    """
    if monotonic() < _clear_until.get(tx.store, 0):
        return
    if isinstance(tx, JoinedTransaction) and not tx.store.dialect.is_local:
        old = tx.read_on_own_connection(old_workers)  # the caller's snapshot may be minutes old
    else:
        old = old_workers(tx)
    if old:
        host, pid = old[0]
        others = f", and {len(old) - 1} more" if len(old) > 1 else ""
        raise SchemaError(
            f"{feature} cannot be used yet: a worker of Queuety 0.1.0 is running "
            f"(pid {pid} on {host}{others}), and would {harm}. Upgrade every worker first"
        )
    _clear_until[tx.store] = monotonic() + RECHECK_AFTER


def old_workers(tx: Transaction) -> list[tuple[str, int]]:
    """The host and pid of each live worker of 0.1.0."""
    return send_for_old_workers(tx).rows


def send_for_old_workers(tx: Transaction) -> Result:
    return tx.send_query(_OLD_WORKERS)
