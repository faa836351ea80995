"""The first job of each queue, found in one statement however many queues there are."""

from __future__ import annotations

from typing import Any

from sqlalchemy import ARRAY, bindparam

from queuety.store.db.pipeline import Result
from queuety.store.db.scan_syntax import Render, Scan, ScanSyntax
from queuety.store.db.sql import NOW, seconds
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import State
from queuety.store.schema.tables import jobs

QUEUES = bindparam("queues", type_=ARRAY(jobs.c.queue.type))


def spell_all_ready(syntax: ScanSyntax, render: Render) -> str:
    first_id = syntax.first("id", State.READY, "heads.queue")
    return f"SELECT queue, sort_key, {first_id} FROM {syntax.heads(State.READY)}"


def _spell_named_ready(syntax: ScanSyntax, render: Render) -> str:
    first_id = syntax.first("id", State.READY, "wanted.value")
    return f"SELECT wanted.value FROM {syntax.listed(render(QUEUES))} WHERE {first_id} IS NOT NULL"


def _timed_heads(state: State) -> Scan:
    until = NOW + seconds("ahead")
    return Scan(
        lambda syntax, render: (
            f"SELECT queue, sort_key FROM {syntax.heads(state)} WHERE sort_key <= {render(until)}"
        )
    )


ALL_READY = Scan(spell_all_ready)  # the queue, and its first job's sort key and id
NAMED_READY = Scan(_spell_named_ready)  # those of `queues` that have a ready job
_TIMED_HEADS = {
    state: _timed_heads(state) for state in State if state is State.DELAYED or state.is_finished
}


def send_scan(tx: Transaction, statement: Scan, **values: Any) -> Result:
    """Ask for the rows of a statement that visits every queue."""
    tx.store.dialect.refresh_statistics(tx)
    return tx.send_query(statement, **values)


def timed_heads(tx: Transaction, state: State, *, ahead: float) -> Result:
    """Each queue, with its first sort key, where that is a time at most `ahead` seconds away."""
    return send_scan(tx, _TIMED_HEADS[state], ahead=float(ahead))
