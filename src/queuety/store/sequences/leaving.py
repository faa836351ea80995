"""Keeping sequences in step with the transition: jobs that leave, and jobs that come back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set

from queuety.jobs.policy import Policy, decode_policy
from queuety.store.db.sql import delete_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import LOCK_JOBS, JobRow, State
from queuety.store.schema.tables import sequence_heads, sequence_members
from queuety.store.sequences import members

_REMOVE = delete_rows(sequence_members)
_REMOVE_HEADS = delete_rows(sequence_heads)


def follow(tx: Transaction, changes: Sequence[StateChange]) -> list[StateChange]:
    """For changes that have been written. Gives those that wake the jobs whose turn has come."""
    leaving, retried, settled, claimed = {}, {}, {}, set()
    for change in changes:
        job, text = change.job, change.policy or change.job.policy
        if not (text and (key := (policy := decode_policy(text)).sequence)):
            continue
        if change.has_expired or frees_place(change.state, policy):
            leaving[job.id] = key
            if job.claim:
                claimed.add(key)
        elif State(job.state).is_finished:
            retried[job.id] = key
        elif change.policy and not job.options.sequence:  # a worker has added its handler's options
            settled[job.id] = key
    if settled:
        members.join(tx, settled.items())
    if retried:
        members.rejoin(tx, retried)
    return leave(tx, leaving, claimed) if leaving else []


def frees_place(state: int | None, policy: Policy) -> bool:
    """Whether this state alone takes a job out of its sequence. None is a deleted job."""
    if state == State.BURIED:
        return policy.sequence_on_burial == "continue"
    return state is None or state > State.PROCESSING


def leave(
    tx: Transaction, keys: Mapping[int, str], claimed: Set[str] = frozenset()
) -> list[StateChange]:
    """Take out these jobs, each given with its sequence, and wake those that they held.

    In the sequences in `claimed` a running job leaves, so there is no need to ask who was first.
    """
    sequences = set(keys.values())
    read_before = members.send_for_fronts(tx, sequences - claimed)
    tx.send(_REMOVE, ids=keys)
    read_after = members.send_for_fronts(tx, sequences)
    before, after = read_before(), read_after()
    tx.send(_REMOVE_HEADS, ids=[key for key, front in after.items() if front.head in keys])
    # Only the job at the front waits for another's row, so two that leave cannot deadlock.
    opened = [key for key, front in before.items() if front.job_id in keys]
    opened += [key for key in claimed if (head := after[key].head) is None or head in keys]
    return _wake(tx, {key: first for key in opened if (first := after[key].first)})


def _wake(tx: Transaction, firsts: Mapping[str, int]) -> list[StateChange]:
    """Each is locked whatever its state, since a claim may be about to hold it."""
    woken = []
    while firsts:
        locked = tx.send_query(LOCK_JOBS, ids=firsts.values())
        # One may have left while we waited for its lock, believing that it was not first.
        fronts = {} if tx.store.dialect.is_local else members.send_for_fronts(tx, firsts)()
        rows = (JobRow(*row) for row in locked.rows)
        woken += [StateChange(job, State.READY) for job in rows if is_held(job)]
        firsts = {
            key: front.first
            for key, front in fronts.items()
            if front.first and front.first != firsts[key] and not front.head
        }
    return woken


def is_held(job: JobRow) -> bool:
    """Whether it waits for its turn, and not at a gate."""
    return job.state == State.HELD and not job.held_by
