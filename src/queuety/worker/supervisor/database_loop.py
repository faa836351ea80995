"""The supervisor's dealings with the database: record what has happened, and claim more.

They run on a thread of their own, so that no deadline waits behind a slow query.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from queue import SimpleQueue
from typing import TYPE_CHECKING

from queuety.errors import DatabaseError, DatabaseUnavailable
from queuety.jobs.attempts import Ending, Failure, Outcome
from queuety.store.db.transaction import Transaction
from queuety.store.fairness import worker_turns
from queuety.store.jobs import direct_claim, outcomes, recovery, spending
from queuety.store.jobs.claim import Capacity, Claimed
from queuety.store.jobs.direct_claim import DirectClaim
from queuety.store.jobs.due_work import DueWork
from queuety.store.jobs.scan_positions import Positions
from queuety.worker.options import WorkOptions
from queuety.worker.pool.pending_writes import PendingWrites
from queuety.worker.supervisor import cycle, emissions
from queuety.worker.supervisor.background import in_background
from queuety.worker.supervisor.direct_claims import DirectClaims
from queuety.worker.supervisor.inbox import Inbox
from queuety.worker.supervisor.looks import Looks
from queuety.worker.supervisor.maintenance import Maintenance
from queuety.worker.supervisor.outages import Outage
from queuety.worker.supervisor.requests import Reply, Request, Written

if TYPE_CHECKING:
    from queuety.core import Core

OVERLAP_FROM = 100  # outcomes
# Due work may be locked for minutes, as a debounced job is by a caller's transaction.
LONGEST_PAUSE_WHEN_LOCKED_OUT = 0.1
BURST_LEAVES_LOCKED_WORK_AFTER = 0.5


class DatabaseLoop:
    def __init__(
        self,
        core: Core,
        options: WorkOptions,
        inbox: Inbox,
        outage: Outage,
        maintenance: Maintenance | None,
        leader: DatabaseLoop | None = None,
    ) -> None:
        """A second loop has the first as its `leader`, which goes past dead rows for both."""
        self.requests: SimpleQueue[Request | None] = SimpleQueue()
        self._core = core
        self._store = core.store
        self._options = options
        self._inbox = inbox
        self._outage = outage
        self._maintenance = maintenance
        self._leads = leader is None
        self._positions: Positions = leader._positions if leader else Positions()
        self._is_closed = False
        self._direct: DirectClaims = leader._direct if leader else DirectClaims()
        self._looks: Looks = leader._looks if leader else Looks(core.store, options, inbox)
        self._locked_out_since: float | None = None

    def run(self) -> None:
        if self._store.scan_positions:
            self._store.scan_positions.share(self._positions, leads=self._leads)
        while request := self.requests.get():
            self._inbox.post(self._answer(request))
            if request.turns.is_save_due:
                with suppress(DatabaseError):  # only a worker that starts later would miss them
                    self._store.write(worker_turns.save, request.turns.take_unsaved())

    def close(self) -> None:
        self._is_closed = True
        self.requests.put(None)

    def _answer(self, request: Request) -> Reply:
        """An outcome is fenced by its claim, so it can be sent until it is known to be in."""
        reply = Reply(self)
        request.turns.refund(request.writes.outcomes)
        while not self._is_closed:
            try:
                self._cycle(request, reply)
            except DatabaseError as error:
                if self._options.in_process:
                    raise
                reply.is_in_doubt, request.capacity = True, None
                time.sleep(self._outage.pause_after(error))
                if not isinstance(error, DatabaseUnavailable):
                    self._set_aside_what_is_refused(request.writes)
            else:
                self._outage.end()
                break
        if (claimed := reply.written.claimed) and claimed.turns:
            request.turns.advance(claimed.turns, (job.id for job in claimed.assignments))
        if claimed and self._store.dialect.has_writable_ctes:
            self._direct.learn(request, claimed)
        return reply

    def _cycle(self, request: Request, reply: Reply) -> None:
        store = self._store
        if reply.is_in_doubt:  # a job that is no longer ours may be locked by a caller's debounce
            lost = store.read(recovery.lost_claims, request.writes.claims())
            reply.written.answers += [(ask, False) for ask in request.writes.drop(lost)]
        if request.writes.items:
            emissions.write_items(self._core, request.writes.items)
        if self._maintenance:
            reply.next_maintenance_in = self._maintenance.run_due()
        if self._maintenance and self._options.burst and request.is_idle:
            self._maintenance.catch_up()
        if request.held is not None:
            held = request.held | {(each.id, each.claim) for each in request.writes.outcomes}
            request.writes.outcomes += store.read(recovery.unheard_claims, request.worker_id, held)
            request.held = None
        if request.writes.spends:  # apart from the cycle, which locks all its jobs before any run
            store.write(spending.record, request.writes.spends)
        due_work, written = self._write(request)
        reply.due_work = due_work
        if written:
            earlier = reply.written  # if a cycle was cut short, jobs still await what it wrote
            written.answers += earlier.answers
            written.hooks += earlier.hooks
            reply.written, request.writes = written, PendingWrites()
        if reply.written.claimed is None and request.capacity and due_work.ready:
            reply.written.claimed = store.write(cycle.claim_more, request, due_work)
        if locked_out_for := self._time_locked_out(request, due_work, reply.written):
            pause = min(locked_out_for, LONGEST_PAUSE_WHEN_LOCKED_OUT)
            reply.due_work = replace(due_work, quiet_for=due_work.quiet_for or pause)
        if self._options.burst and request.is_idle and request.capacity:
            is_expiring = due_work.expiries_due and not due_work.quiet_for
            has_work = due_work.ready or due_work.has_maintenance or is_expiring
            is_done = not has_work or locked_out_for > BURST_LEAVES_LOCKED_WORK_AFTER
            reply.is_drained = is_done and not self._awaits_recovery(request)
            if reply.is_drained and due_work.is_resumed and store.scan_positions:
                reply.is_drained = False  # until a scan from the head has found nothing either
                store.scan_positions.expire()

    def _time_locked_out(self, request: Request, due_work: DueWork, written: Written) -> float:
        """For how long work has been due, and no cycle has been able to touch it."""
        claimed = written.claimed
        has_claimed = claimed and (claimed.assignments or claimed.more or claimed.was_cut)
        is_due = due_work.has_maintenance or (request.capacity and due_work.ready)
        if not is_due or has_claimed or written.has_woken or due_work.gates_due:
            self._locked_out_since = None
            return 0
        self._locked_out_since = self._locked_out_since or time.monotonic()
        return time.monotonic() - self._locked_out_since

    def _write(self, request: Request) -> tuple[DueWork, Written | None]:
        due_work = self._looks.recent() if request.writes.outcomes else None
        if due_work is None or self._can_overlap(request, due_work):
            due_work = self._looks.look(request, leads=self._leads)
        if self._direct.are_worth_trying(request, due_work):
            if claimed := self._claim_directly(request, due_work):
                return due_work, Written(claimed)
            due_work = self._looks.look(request, leads=self._leads)
        if self._can_overlap(request, due_work):
            return due_work, self._record_beside_claim(request, due_work)
        if request.writes.outcomes and not due_work.has_maintenance:
            try:
                written = self._store.write(cycle.record_and_claim_quickly, request, due_work)
            except cycle.WrongAssumption:
                due_work = self._looks.look(request, leads=self._leads)
            else:
                return due_work, written
        if request.writes or due_work.has_maintenance or (request.capacity and due_work.ready):
            return due_work, self._store.write(cycle.record_and_claim, request, due_work)
        return due_work, None

    def _claim_directly(self, request: Request, due_work: DueWork) -> Claimed | None:
        """The next look travels with it, so that no free slot waits for that."""

        def write(tx: Transaction) -> tuple[Callable[[], None], Callable[[], DirectClaim]]:
            assert request.capacity
            slots, kinds = request.capacity.free_slots, self._direct.kinds
            keep_look = self._looks.renew_if_old(tx) if self._leads else lambda: None
            return keep_look, direct_claim.complete_and_claim(
                tx, request.writes.outcomes, request.worker_id, due_work.ready, slots, kinds
            )

        keep_look, read_claim = self._store.write(write)
        keep_look()
        are_done, claimed = read_claim()
        if are_done:
            request.writes.outcomes = []
        if claimed is None:
            self._direct.back_off()
        return claimed

    def _can_overlap(self, request: Request, due_work: DueWork) -> bool:
        return (
            not (self._store.dialect.is_local or due_work.has_maintenance)
            and bool(due_work.ready)
            and bool(request.capacity and request.capacity.most > request.capacity.free_slots)
            and len(request.writes.outcomes) >= OVERLAP_FROM
            and request.writes.are_plain
        )

    def _record_beside_claim(self, request: Request, due_work: DueWork) -> Written:
        """A server can do the two halves of a large cycle at once, on two connections."""
        assert request.capacity
        # No slot counts as free until its last outcome is committed.
        ahead_only = replace(request, capacity=Capacity(request.capacity.most, free_slots=0))
        completions = request.writes.outcomes
        with in_background(lambda: self._store.write(outcomes.record, completions)) as recorded:
            claimed = self._store.write(cycle.claim_more, ahead_only, due_work)
        has_moved_others = bool(recorded.result().changes)
        has_taken_any = claimed and (claimed.assignments or claimed.provisional)
        return Written(claimed if has_taken_any else None, has_woken=has_moved_others)

    def _awaits_recovery(self, request: Request) -> bool:
        if self._options.in_process:
            return False
        return self._store.read(recovery.has_silent_claimants, request.worker_id)

    def _set_aside_what_is_refused(self, writes: PendingWrites) -> None:
        """One value that the database will not take must not hold up every other outcome."""
        writes.progress.clear()
        writes.spends.clear()  # the outcomes carry the totals
        for outcome in list(writes.outcomes):
            try:
                self._record_alone(outcome)
            except DatabaseUnavailable:
                return
            except DatabaseError:
                continue  # its values are not to blame, so it keeps them
            writes.outcomes.remove(outcome)

    def _record_alone(self, outcome: Outcome) -> None:
        """A retry is given up last, since it may be only its error that is refused."""
        for cut_down in (_sanitized, _without_retry):
            try:
                self._store.write(outcomes.record, [outcome])
            except DatabaseUnavailable:
                raise
            except DatabaseError as error:
                outcome = cut_down(outcome, error)
            else:
                return
        self._store.write(outcomes.record, [outcome])


def _sanitized(refused: Outcome, error: DatabaseError) -> Outcome:
    outcome = copy(refused)
    if outcome.result is not None:
        outcome.result, outcome.note = None, f"its result could not be stored: {error!a}"[:1000]
        outcome.forgo_fast_path()
    if outcome.failure:
        outcome.failure = outcome.failure.in_ascii()
    return outcome


def _without_retry(refused: Outcome, error: DatabaseError) -> Outcome:
    outcome = copy(refused)
    if outcome.retry_payload:  # a retry with the old one is not what it asked for
        failure = Failure(type(error).__name__, f"its new payload was refused: {error}")
        outcome.ending, outcome.retry_payload = Ending.GAVE_UP, None
        outcome.failure = failure.in_ascii()
    return outcome
