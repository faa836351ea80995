"""The transaction of a cycle: record what has happened, and claim more.

Locks are taken in one order: the worker's own jobs, their permits, their owners and dependants,
ready jobs (skipping those that are locked), and last the gates, in the order of their keys.
"""

from __future__ import annotations

from queuety.jobs.attempts import Assignment
from queuety.store.cluster import controls
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import claim, dependency_linking, outcomes
from queuety.store.jobs.claim import Claimed
from queuety.store.jobs.due_work import DueWork
from queuety.store.limits import admission, gates, permits, requests
from queuety.worker.supervisor.requests import Request, Written


class WrongAssumption(Exception):
    """Rolls back a cycle that saved a round trip by assuming what turned out to be untrue."""


def record_and_claim(tx: Transaction, request: Request, due_work: DueWork) -> Written:
    writes = request.writes
    if due_work.gates_due:
        gates.mark_due(tx)
    requests.save_progress(tx, writes.progress)
    requests.take_back(tx, writes.declines)
    ended = {outcome.id for outcome in writes.outcomes} if writes.locks_taken else ()
    requests.take_up(tx, [lock for lock in writes.locks_taken if lock[0] not in ended])
    written = Written(hooks=_record_outcomes(tx, request))
    permits.count_starts(tx, writes.window_starts)
    answer = requests.submit(tx, writes.asks, writes.strikes)
    has_more_to_link = due_work.unlinked and dependency_linking.link_edges(tx)
    claim.promote(tx, due_work.to_promote)
    written.claimed = claim_more(tx, request, due_work)
    admission.review(tx)
    written.answers = list(zip(writes.asks, answer(), strict=True))
    written.has_woken = bool(tx.woken) or has_more_to_link
    return written


def record_and_claim_quickly(tx: Transaction, request: Request, due_work: DueWork) -> Written:
    """The same, assuming that `due_work` is current, and that plain jobs are plain still.

    Both are checked by statements that travel with others. Plain completions make no job ready, so
    the claim need not wait for their answer either: that cycle is two round trips.
    """
    read_controls, writes = controls.send_for(tx), request.writes
    if writes.are_plain and all(map(outcomes.is_plain, writes.outcomes)):
        missed = outcomes.complete_plain(tx, writes.outcomes)
        written = Written(claim_more(tx, request, due_work), has_woken=bool(tx.woken))
        if missed():
            raise WrongAssumption
    else:
        written = record_and_claim(tx, request, due_work)
    if read_controls() != due_work.controls:
        raise WrongAssumption
    return written


def claim_more(tx: Transaction, request: Request, due_work: DueWork) -> Claimed | None:
    """None if nothing is wanted or ready, or if the claim needs a transaction of its own."""
    if not (request.capacity and due_work.ready):
        return None
    budgets = due_work.controls.budgets
    claimed = claim.claim(
        tx,
        request.worker_id,
        due_work.ready,
        request.capacity,
        budgets,
        request.offers,
        request.turns,
    )
    return None if claimed.is_put_off else claimed


def _record_outcomes(tx: Transaction, request: Request) -> list[tuple[int, Assignment]]:
    """Gives the hooks that it has claimed for the executors that have the errors."""
    recorded = request.writes.outcomes
    kept = {outcome.id for outcome in recorded if outcome.keeps_error}
    owed = [hook for hook in outcomes.record(tx, recorded).hooks if hook.buried_id in kept]
    hooks = claim.claim_hooks(tx, request.worker_id, owed) if owed else []
    return [(hook.buried_id, job) for hook, job in zip(owed, hooks, strict=True)]
