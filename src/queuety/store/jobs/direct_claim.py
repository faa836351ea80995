"""Completions and a claim in one statement, which shares a round trip with its own commit.

The server chooses the jobs and takes them, but only if a full claim would have had nothing to
decide about any of them. Otherwise it takes none.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence, Set
from typing import Any, NamedTuple

from msgspec.structs import replace
from sqlalchemy import ColumnElement

from queuety.jobs.attempts import Outcome
from queuety.jobs.policy import PLAIN, decode_policy
from queuety.store.db.scan_syntax import JOBS, Render
from queuety.store.db.sql import list_of, param
from queuety.store.db.transaction import Transaction
from queuety.store.fairness.lane_scans import any_keyed
from queuety.store.jobs import outcomes
from queuety.store.jobs.candidates import (
    CANDIDATE_COLUMNS,
    TAKEN,
    Candidate,
    assignments_of,
    new_token,
)
from queuety.store.jobs.claim import Claimed
from queuety.store.jobs.queue_scans import ReadyScan
from queuety.store.jobs.states import State
from queuety.store.schema.tables import controls, jobs

_TAKEN = TAKEN | {name: param(name, jobs.c[name]) for name in ("claim", "worker_id")}
_ENDED, _FENCES = list_of(jobs.c.id, "ended"), list_of(jobs.c.claim, "fences")
_KINDS = list_of(jobs.c.policy, "kinds")
# The options that are no concern of a claim's. Any other, as from a later release, may be.
_HARMLESS = {
    name: getattr(PLAIN, name)
    for name in ("timeout", "backoff", "has_failed_hook", "encrypted", "tags")
}


def _spell(scan: str, render: Render) -> str:
    def update(values: Mapping[str, ColumnElement[Any]]) -> str:
        changes = (f"{name} = {render(value)}" for name, value in values.items())
        return f"UPDATE {JOBS} SET {', '.join(changes)}"

    ended = render(_ENDED)
    ready_there = f"{JOBS} WHERE state = {State.READY} AND queue = served.queue"
    obstacles = (
        f"SELECT FROM {controls.name}",
        "SELECT FROM chosen WHERE owner IS NOT NULL OR held_by IS NOT NULL OR payload IS NULL "
        f"OR concat(handler, ' ', policy) <> ALL({render(_KINDS)})",
        f"SELECT FROM (SELECT DISTINCT queue FROM chosen) AS served WHERE {any_keyed(ready_there)}",
    )
    is_clear = " AND ".join(f"NOT EXISTS ({obstacle})" for obstacle in obstacles)
    # Nothing is chosen until the completions are in: they free the slots, and may wait for a lock.
    return (
        f"WITH done AS ({update(outcomes.COMPLETED)} WHERE id = ANY({ended}) AND watched = 0 "
        f"AND claim = ({render(_FENCES)})[array_position({ended}, id)] RETURNING id), "
        f"chosen({', '.join(Candidate.__struct_fields__)}) AS ({scan}), "
        f"verdict AS (SELECT are_done, CASE WHEN are_done THEN {is_clear} END AS is_clear "
        f"FROM (SELECT count(*) = cardinality({ended}) AS are_done FROM done) AS counted), "
        "cleared AS (SELECT * FROM chosen WHERE (SELECT is_clear FROM verdict)), "
        f"taken AS ({update(_TAKEN)} "
        "WHERE id = ANY(ARRAY(SELECT id FROM cleared))) "
        "SELECT are_done, is_clear, cleared.* FROM verdict LEFT JOIN cleared ON TRUE"
    )


_COMPLETE_AND_TAKE = ReadyScan(*CANDIDATE_COLUMNS, within=_spell)


class DirectClaim(NamedTuple):
    are_done: bool  # all the completions are in
    claimed: Claimed | None  # None if it needs a full claim


def kind_of(job: Candidate) -> str:
    return f"{job.handler} {job.policy or ''}"


def is_simple(job: Candidate) -> bool:
    """Whether a claim has nothing to do for this job but to take it."""
    if job.owner or job.held_by or job.payload is None:
        return False
    return job.policy is None or replace(decode_policy(job.policy), **_HARMLESS) == PLAIN


def complete_and_claim(
    tx: Transaction,
    completions: Sequence[Outcome],
    worker_id: int,
    queues: Sequence[str],
    slots: int,
    kinds: Set[str],
) -> Callable[[], DirectClaim]:
    """Record plain completions, and claim for free slots. `kinds` are those of simple jobs.

    Call the result only after the commit.
    """
    token = new_token()
    result = _COMPLETE_AND_TAKE.send(
        tx,
        queues,
        slots,
        ended=[each.id for each in completions],
        fences=[each.claim for each in completions],
        kinds=kinds or [""],  # with an empty list, nothing would be sent
        claim=token,
        worker_id=worker_id,
    )

    def read() -> DirectClaim:
        are_done, is_clear, *_ = result.rows[0]
        taken = [Candidate(*row[2:]) for row in result.rows if row[2] is not None]
        claimed = Claimed(assignments_of(taken, token, {}, {}), rows=taken)
        return DirectClaim(are_done, claimed if is_clear else None)

    return read
