"""The head of a sequence: the job that a claim has let in, which keeps the front until it leaves.

The next job is often claimed by the transaction in which the head leaves. So the head's row stays
for that job to take over, and is deleted only if somebody asks about the sequence or we commit.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping

from queuety.store.db.sql import Upsert, delete_rows, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables import sequence_heads

_TAKE_IF_FREE = Upsert(sequence_heads)
_TAKE_OVER = Upsert(sequence_heads, "job_id")
_HEADS = select_rows(sequence_heads, sequence_heads.c.sequence_key, sequence_heads.c.job_id)
_REMOVE = delete_rows(sequence_heads)


def vacate(tx: Transaction, next_members: Mapping[str, int | None]) -> None:
    """The heads of these sequences have left."""
    tx.vacated_heads.update(next_members)
    if tx.foreign:  # no claim follows, and the commit is not ours
        remove_vacated(tx, next_members)


def remove_vacated(tx: Transaction, keys: Collection[str]) -> None:
    vacated = sorted(tx.vacated_heads.keys() & keys)
    tx.send(_REMOVE, ids=vacated)
    for key in vacated:
        del tx.vacated_heads[key]


def take_over(tx: Transaction, keys: Mapping[int, str]) -> dict[int, str]:
    """Let in the jobs that follow a vacated head, which nobody can beat. Gives the others."""
    vacated = tx.vacated_heads
    following = {key: job_id for job_id, key in keys.items() if vacated.get(key) == job_id}
    _write(tx, _TAKE_OVER, following)
    for key in following:
        del vacated[key]
    return {job_id: key for job_id, key in keys.items() if following.get(key) != job_id}


def take(tx: Transaction, keys: Mapping[int, str]) -> set[int]:
    """Gives those that lost. Two claims can each see another job first, if one committed late."""
    wanted = {key: job_id for job_id, key in keys.items()}
    _write(tx, _TAKE_IF_FREE, wanted)
    heads = wanted if tx.store.dialect.is_local else dict(tx.rows(_HEADS, ids=wanted))
    return {job_id for job_id, key in keys.items() if heads[key] != job_id}


def _write(tx: Transaction, upsert: Upsert, heads: Mapping[str, int]) -> None:
    rows = [{"sequence_key": key, "job_id": heads[key]} for key in sorted(heads)]
    tx.store.dialect.insert_rows(tx, upsert, rows)
