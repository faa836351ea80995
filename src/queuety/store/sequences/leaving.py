"""Keeping sequences in step with the transition: jobs that leave, and jobs that come back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set

from queuety.jobs.policy import decode_policy
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import State
from queuety.store.sequences import members, waking


def follow(tx: Transaction, changes: Sequence[StateChange]) -> None:
    """For changes that have been written. It wakes the jobs whose turn has come."""
    leaving, retried, settled, claimed = {}, {}, {}, set()
    leaders: dict[str, int] = {}  # by sequence, the first to leave that was not held
    for change in changes:
        job, text = change.job, change.policy or change.job.policy
        if not (text and (key := (policy := decode_policy(text)).sequence)):
            continue
        if change.has_expired or members.frees_place(change.state, policy):
            leaving[job.id] = key
            if job.state == State.PROCESSING and not job.options.provisional:  # so it had its turn
                claimed.add(key)
            elif not waking.is_held(job.state, job.held_by):
                leaders[key] = min(job.id, leaders.get(key, job.id))
        elif State(job.state).is_finished:
            retried[job.id] = key
        elif change.policy and not job.options.sequence:  # a worker has added its handler's options
            settled[job.id] = key
    if settled:
        members.join(tx, settled.items())
    if retried:
        members.rejoin(tx, retried)
    if leaving:
        opened = leave(tx, leaving, claimed)
        waking.wake_followers(tx, {key: leaders[key] for key in leaders.keys() - opened})


def leave(tx: Transaction, keys: Mapping[int, str], claimed: Set[str] = frozenset()) -> list[str]:
    """Take out these jobs, each given with its sequence. Gives the sequences whose front has left.

    In the sequences in `claimed` a running job leaves, so there is no need to ask who was first.
    """
    read_before = members.send_for_fronts(tx, set(keys.values()) - claimed)
    after = members.take_out(tx, keys)
    opened = [key for key, front in read_before().items() if front.job_id in keys]
    opened += [key for key in claimed if (head := after[key].head) is None or head in keys]
    waking.wake_firsts(tx, {key: first for key in opened if (first := after[key].first)})
    return opened
