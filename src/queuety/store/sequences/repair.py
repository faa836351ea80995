"""Release 0.1.0 cancels, buries and deletes a job without taking it out of its sequence."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from queuety.jobs.policy import decode_policy
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import State
from queuety.store.sequences import members


def take_out_ended(
    tx: Transaction, keys: Mapping[int, str], rows: Iterable[tuple[int, int, str | None]]
) -> dict[str, members.Front]:
    """Take out those of these jobs that should have left, and give their sequences' new fronts.

    `keys` has each job's sequence, and `rows` the id, state and policy of each that still exists.
    """
    staying = {
        job_id
        for job_id, state, policy in rows
        if state <= State.PROCESSING or not members.frees_place(state, decode_policy(policy))
    }
    ended = {job_id: key for job_id, key in keys.items() if job_id not in staying}
    return members.take_out(tx, ended) if ended else {}
