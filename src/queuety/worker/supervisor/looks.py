"""Asking the database what is due. A busy worker need not ask in every cycle."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from queuety.store.cluster.controls import Controls
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import expiry
from queuety.store.jobs.due_work import ALL_QUEUES, DueWork, find_due_work, send_for_due_work
from queuety.store.store import Store
from queuety.worker.options import WorkOptions
from queuety.worker.supervisor.inbox import Held, Inbox, Paused
from queuety.worker.supervisor.requests import Request

MOST_ASKED_IN_TURN = 4  # queues
LOOK_LASTS = 0.05  # the longest that a busy worker may overlook a new delayed job
RENEW_AFTER = 0.035


class Looks:
    """A worker's database loops share one.

    Only the looks of the one that `leads` are reused, since only those move the scan positions.
    """

    def __init__(self, store: Store, options: WorkOptions, inbox: Inbox) -> None:
        self._store = store
        self._options = options
        self._inbox = inbox
        self._told = Controls()
        self._last: tuple[DueWork, float] | None = None

    def look(self, request: Request, *, leads: bool) -> DueWork:
        queues, is_busy = self._options.queues, bool(request.writes.outcomes)
        if request.turns.among_queues and len(queues) > MOST_ASKED_IN_TURN:
            is_busy = False  # its claim takes a statement for each queue that may have a job
        looked_at = monotonic()
        due_work = self._store.read(find_due_work, queues, assume_ready=is_busy)
        if due_work.expiries_due and self._store.write(expiry.sweep):
            due_work = self._store.read(find_due_work, queues, assume_ready=is_busy)
            if due_work.expiries_due:
                due_work.quiet_for = 0
        self._note(due_work, looked_at, can_last=is_busy and leads)
        return due_work

    def recent(self) -> DueWork | None:
        """What the last look found, if that can still be trusted."""
        if not (last := self._last):
            return None
        due_work, looked_at = last
        age = monotonic() - looked_at
        if age >= min(LOOK_LASTS, due_work.quiet_for):
            return None
        return replace(due_work, quiet_for=due_work.quiet_for - age)

    def renew_if_old(self, tx: Transaction) -> Callable[[], None]:
        """Have a busy worker's next look share a round trip. Call the result after the commit."""
        looked_at = monotonic()
        if not (last := self._last) or looked_at < last[1] + RENEW_AFTER:
            return lambda: None
        read = send_for_due_work(tx, self._options.queues, assume_ready=True)
        return lambda: self._note(read(), looked_at, can_last=True)

    def _note(self, due_work: DueWork, looked_at: float, *, can_last: bool) -> None:
        if due_work.has_maintenance or due_work.expiries_due or due_work.controls != self._told:
            self._last = None
        self._tell_of_pauses_and_holds(due_work.controls)
        is_brief = ALL_QUEUES in self._options.queues or self._options.in_process
        if can_last and not (is_brief or due_work.has_maintenance or due_work.expiries_due):
            self._last = due_work, looked_at

    def _tell_of_pauses_and_holds(self, controls: Controls) -> None:
        """At once, since jobs that were claimed ahead go on starting until the reply is in."""
        before, self._told = self._told, controls
        if controls.paused != before.paused:
            self._inbox.post(Paused(controls.paused))
        if begun := controls.holds.items() - before.holds.items():
            self._inbox.post(Held({name for name, _ in begun}))
