"""The supervisor's dealings with the database: record what has happened, and claim more.

They run on a thread of their own, so that no deadline waits behind a slow query.
"""

from __future__ import annotations

import time
from dataclasses import replace
from queue import SimpleQueue
from typing import TYPE_CHECKING

from queuety.errors import DatabaseError, DatabaseUnavailable
from queuety.jobs.attempts import Outcome
from queuety.store import (
    admission,
    claim,
    gates,
    lines,
    linking,
    outcomes,
    permits,
    recovery,
    requests,
)
from queuety.store.claim import Capacity, Claimed
from queuety.store.lines import Outlook
from queuety.store.transaction import Transaction
from queuety.worker import provisional
from queuety.worker.aside import aside
from queuety.worker.chores import Chores
from queuety.worker.entries import Entries
from queuety.worker.errands import Reply, Request, Written
from queuety.worker.inbox import Inbox
from queuety.worker.options import WorkOptions
from queuety.worker.outages import Outage

if TYPE_CHECKING:
    from queuety.core import Core

OVERLAP_FROM = 100  # outcomes


class Ledger:
    def __init__(
        self, core: Core, options: WorkOptions, inbox: Inbox, outage: Outage, chores: Chores
    ) -> None:
        self.requests: SimpleQueue[Request | None] = SimpleQueue()
        self._core = core
        self._store = core.store
        self._options = options
        self._inbox = inbox
        self._outage = outage
        self._chores = chores
        self._is_closed = False

    def run(self) -> None:
        while request := self.requests.get():
            self._inbox.post(self._answer(request))

    def close(self) -> None:
        self._is_closed = True
        self.requests.put(None)

    def _answer(self, request: Request) -> Reply:
        """An outcome is fenced by its claim, so it can be sent until it is known to be in."""
        reply = Reply()
        while not self._is_closed:
            try:
                self._cycle(request, reply)
            except DatabaseError as error:
                if self._options.in_process:
                    raise
                reply.is_in_doubt, request.capacity = True, None
                time.sleep(self._outage.pause_after(error))
                if not isinstance(error, DatabaseUnavailable):
                    self._set_aside_what_is_refused(request.entries)
            else:
                self._outage.end()
                break
        return reply

    def _cycle(self, request: Request, reply: Reply) -> None:
        store, is_busy = self._store, bool(request.entries.outcomes)
        reply.next_chore_in = self._chores.run_due()
        if self._options.burst and request.is_idle:
            self._chores.catch_up()
        if request.held is not None:
            held = request.held | {
                outcome.id: outcome.claim for outcome in request.entries.outcomes
            }
            request.entries.outcomes += store.read(recovery.unheard_claims, request.worker_id, held)
            request.held = None
        outlook = reply.outlook = store.read(lines.look, self._options.queues, assume_ready=is_busy)
        if self._can_overlap(request, outlook):
            reply.written = self._record_beside_claim(request, outlook)
            request.entries = Entries()
        elif request.entries or outlook.has_chores or (request.capacity and outlook.ready):
            earlier = reply.written  # if a cycle was cut short, jobs still await what it wrote
            reply.written = store.write(self._record_and_claim, request, outlook)
            reply.written.answers += earlier.answers
            reply.written.hooks += earlier.hooks
            request.entries = Entries()
        if reply.written.claimed is None and request.capacity and outlook.ready:
            reply.written.claimed = store.write(self._claim, request, outlook)
        if claimed := reply.written.claimed:
            reply.settled = [
                (job, provisional.settle(self._core, job)) for job in claimed.provisional
            ]
        if self._options.burst and request.is_idle and request.capacity:
            reply.is_drained = not (
                outlook.ready or outlook.has_chores or self._awaits_recovery(request)
            )

    def _can_overlap(self, request: Request, outlook: Outlook) -> bool:
        return (
            not (self._store.dialect.is_local or outlook.has_chores)
            and bool(request.capacity and outlook.ready)
            and len(request.entries.outcomes) >= OVERLAP_FROM
            and request.entries.are_plain
        )

    def _record_beside_claim(self, request: Request, outlook: Outlook) -> Written:
        """A server can do the two halves of a large cycle at once, on two connections."""
        assert request.capacity
        # No slot counts as free until its last outcome is committed.
        ahead_only = replace(request, capacity=Capacity(request.capacity.most, free_slots=0))
        completions = request.entries.outcomes
        with aside(lambda: self._store.write(outcomes.record, completions)) as recorded:
            claimed = self._store.write(self._claim, ahead_only, outlook)
        has_moved_others = bool(recorded.result().moves)
        has_taken_any = claimed.assignments or claimed.provisional
        return Written(claimed if has_taken_any else None, has_woken=has_moved_others)

    def _record_and_claim(self, tx: Transaction, request: Request, outlook: Outlook) -> Written:
        if outlook.gates_due:
            gates.mark_due(tx)
        written = _record(tx, request) if request.entries else Written()
        if outlook.unlinked:
            linking.link_edges(tx)
        claim.promote(tx, outlook.due)
        admission.review(tx)
        if request.capacity and outlook.ready:
            claimed = self._claim(tx, request, outlook)
            written.claimed = None if claimed.is_put_off else claimed
        written.has_woken = bool(tx.woken)
        return written

    def _claim(self, tx: Transaction, request: Request, outlook: Outlook) -> Claimed:
        assert request.capacity
        budgets = outlook.controls.budgets
        return claim.claim(tx, request.worker_id, outlook.ready, request.capacity, budgets)

    def _awaits_recovery(self, request: Request) -> bool:
        if self._options.in_process:
            return False
        return self._store.read(recovery.has_silent_claimants, request.worker_id)

    def _set_aside_what_is_refused(self, entries: Entries) -> None:
        """One value that the database will not take must not hold up every other outcome."""
        entries.progress.clear()
        for outcome in list(entries.outcomes):
            try:
                self._store.write(outcomes.record, [outcome])
            except DatabaseUnavailable:
                return
            except DatabaseError as error:
                _blunt(outcome, error)
            else:
                entries.outcomes.remove(outcome)


def _record(tx: Transaction, request: Request) -> Written:
    entries = request.entries
    requests.save_progress(tx, entries.progress)
    kept = {outcome.id for outcome in entries.outcomes if outcome.keeps_error}
    owed = [hook for hook in outcomes.record(tx, entries.outcomes).hooks if hook.buried_id in kept]
    hooks = claim.claim_hooks(tx, request.worker_id, owed) if owed else []
    permits.count_starts(tx, entries.window_starts)
    granted = requests.answer(tx, entries.asks, entries.strikes)
    return Written(
        hooks=[(hook.buried_id, job) for hook, job in zip(owed, hooks, strict=True)],
        answers=[(ask[0], answer) for ask, answer in zip(entries.asks, granted, strict=True)],
    )


def _blunt(outcome: Outcome, error: DatabaseError) -> None:
    if outcome.result is not None:
        outcome.result, outcome.note = None, f"its result could not be stored: {error!a}"[:1000]
        outcome.plain = False  # the fast path would leave out the note
    if outcome.failure:
        outcome.failure = outcome.failure.in_ascii()
