"""Making ready a job that was held for its turn in a sequence."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from queuety.store.db.sql import lock_rows, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import State
from queuety.store.schema.tables import jobs
from queuety.store.sequences import members, repair

_LOCK = lock_rows(jobs, jobs.c.id, jobs.c.state, jobs.c.policy, jobs.c.held_by, jobs.c.queue)
_WAKE = update_rows(jobs).values(state=State.READY, held_by=None, note=None)


def is_held(state: int, held_by: str | None) -> bool:
    """Whether a job waits for its turn, and not at a gate."""
    return state == State.HELD and not held_by


def wake_firsts(tx: Transaction, firsts: Mapping[str, int]) -> None:
    """Wake the first member of each sequence, if it is held."""

    def read_again(keys: list[str]) -> dict[str, int]:
        fronts = members.send_for_fronts(tx, keys)()
        return {key: front.first for key, front in fronts.items() if front.first and not front.head}

    _wake(tx, firsts, read_again)


def wake_followers(tx: Transaction, leaders: Mapping[str, int]) -> None:
    """Wake the member after each of these jobs, which have left from behind the front.

    A dispatch holds the jobs that it commits behind its first. The front may be leaving now without
    having seen any of them, so one must be left for a claim to find.
    """

    def read(keys: list[str]) -> dict[str, int]:
        return members.next_after(tx, {key: leaders[key] for key in keys})

    if not tx.store.dialect.is_local:
        _wake(tx, read(list(leaders)), read)


def _wake(
    tx: Transaction, wanted: Mapping[str, int], read_again: Callable[[list[str]], dict[str, int]]
) -> None:
    """Each is locked whatever its state, since a claim may be about to hold it.

    A job that leaves waits only for one behind it, so two that leave cannot deadlock.
    """
    while wanted:
        rows = tx.rows(_LOCK, ids=wanted.values())
        queues = {job: queue for job, state, _, held_by, queue in rows if is_held(state, held_by)}
        tx.send(_WAKE, ids=queues)
        tx.woken.update(queues.values())
        tx.made_ready += queues
        others = {job: key for key, job in wanted.items() if job not in queues}
        repaired = repair.take_out_ended(tx, others, (row[:3] for row in rows))
        # Any other may have left while we waited for its lock, believing that it was not first.
        found = {} if tx.store.dialect.is_local and not repaired else read_again([*others.values()])
        wanted = {key: job for key, job in found.items() if job != wanted[key]}
