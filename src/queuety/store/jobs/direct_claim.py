"""A claim in one statement, which can share a round trip with its own commit.

The server chooses the jobs and takes them, but only if a full claim would have had nothing to
decide about any of them. Otherwise it takes none.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence, Set

from msgspec.structs import replace

from queuety.jobs.policy import PLAIN, decode_policy
from queuety.store.db.scan_syntax import JOBS, Render
from queuety.store.db.sql import list_of, param
from queuety.store.db.transaction import Transaction
from queuety.store.fairness.lane_scans import any_keyed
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

NO_POLICY = ""

_WRITTEN = TAKEN | {name: param(name, jobs.c[name]) for name in ("claim", "worker_id")}
_ENDED, _POLICIES = list_of(jobs.c.id, "ended"), list_of(jobs.c.policy, "policies")
_NO_OPTIONS_BUT = ("timeout", "backoff", "has_failed_hook", "encrypted", "tags")


def _spell(scan: str, render: Render) -> str:
    ready_there = f"{JOBS} WHERE state = {State.READY} AND queue = served.queue"
    obstacles = (
        f"SELECT FROM {controls.name}",
        # A slot is not free until its last outcome is in. "+ 0" keeps to the primary key.
        f"SELECT FROM {JOBS} WHERE id = ANY({render(_ENDED)}) AND state + 0 <> {State.COMPLETED}",
        "SELECT FROM chosen WHERE owner IS NOT NULL OR held_by IS NOT NULL OR payload IS NULL "
        f"OR coalesce(policy, '{NO_POLICY}') <> ALL({render(_POLICIES)})",
        f"SELECT FROM (SELECT DISTINCT queue FROM chosen) AS served WHERE {any_keyed(ready_there)}",
    )
    is_clear = " AND ".join(f"NOT EXISTS ({obstacle})" for obstacle in obstacles)
    changes = ", ".join(f"{name} = {render(value)}" for name, value in _WRITTEN.items())
    return (
        f"WITH chosen({', '.join(Candidate.__struct_fields__)}) AS ({scan}), "
        f"verdict AS (SELECT {is_clear} AS is_clear), "
        f"taken AS (UPDATE {JOBS} SET {changes} "
        "WHERE id = ANY(ARRAY(SELECT id FROM chosen, verdict WHERE is_clear))) "
        "SELECT is_clear, chosen.* FROM verdict LEFT JOIN chosen ON is_clear"
    )


_CHOOSE_AND_TAKE = ReadyScan(*CANDIDATE_COLUMNS, within=_spell)


def is_simple(job: Candidate) -> bool:
    """Whether a claim has nothing to do for this job but to take it."""
    if job.owner or job.held_by or job.payload is None:
        return False
    harmless = {name: getattr(PLAIN, name) for name in _NO_OPTIONS_BUT}
    return job.policy is None or replace(decode_policy(job.policy), **harmless) == PLAIN


def send(
    tx: Transaction,
    worker_id: int,
    queues: Sequence[str],
    slots: int,
    policies: Set[str],
    ended: Collection[int],
) -> Callable[[], Claimed | None]:
    """Claim for free slots, which the jobs `ended` have left. `policies` are of simple jobs.

    The result waits for the answer, and gives None if this needs a full claim.
    """
    token = new_token()
    result = _CHOOSE_AND_TAKE.send(
        tx, queues, slots, claim=token, worker_id=worker_id, policies=policies, ended=ended
    )

    def read() -> Claimed | None:
        if not result.rows[0][0]:
            return None
        taken = [Candidate(*row[1:]) for row in result.rows if row[1] is not None]
        return Claimed(assignments_of(taken, token, {}, {}), rows=taken)

    return read
