"""The supervisor runs no job. It feeds executors, records what they report, and stops them."""

from __future__ import annotations

import logging
import select
import threading
from collections.abc import Callable, Sequence
from math import inf
from time import monotonic
from typing import TYPE_CHECKING

from queuety.jobs.attempts import Assignment
from queuety.store.claim import Capacity
from queuety.worker.chores import Chores
from queuety.worker.entries import Entries, Finished, attempts_run
from queuety.worker.errands import Errand, Reply, Request
from queuety.worker.heartbeat import Heartbeat
from queuety.worker.inbox import Inbox, News
from queuety.worker.journal import Journal
from queuety.worker.ledger import Ledger
from queuety.worker.messages import Answer, Ends, StopReason
from queuety.worker.options import WorkOptions
from queuety.worker.outages import Outage
from queuety.worker.polling import Polling
from queuety.worker.pool import Pool, Room
from queuety.worker.processes import Host
from queuety.worker.rollups import Rollups
from queuety.worker.shutdown import Shutdown
from queuety.worker.wakeups import relay_wakeups

if TYPE_CHECKING:
    from queuety.core import Core

SAVE_PROGRESS_WITHIN = 0.1
GATHER_REPORTS_FOR = 0.002

logger = logging.getLogger("queuety.worker")


class Supervisor:
    def __init__(self, core: Core, options: WorkOptions, host: Callable[[Ends], Host]) -> None:
        self.inbox = Inbox()
        self._rollups = Rollups(core.store)
        self.observers: list[Callable[[Finished], object]] = [self._rollups.note]
        self._core = core
        self._options = options
        self._entries = Entries()
        self._pool = Pool(core.settings, options, self._entries, host)
        self._journal = Journal(core.listeners)
        self._shutdown = Shutdown(core.settings, self._pool)
        outage, members = Outage(), self._pool.members
        self.heartbeat = Heartbeat(core.store, options, self.inbox, outage, members.__len__)
        chores = Chores(core, options, self.heartbeat)
        self._ledger = Ledger(core, options, self.inbox, outage, chores)
        self._errand: Errand | None = None
        self._is_in_doubt = False
        self._polling = Polling(core)
        self._ready_members = 0

    @property
    def has_ready_executor(self) -> bool:
        return any(member.is_ready for member in list(self._pool.members))

    def run(self) -> None:
        done = threading.Event()
        self._start_thread("ledger", self._ledger.run)
        heartbeat = self._start_thread("heartbeat", self.heartbeat.run)
        rollups = self._start_thread("rollups", lambda: self._rollups.run(done))
        if (listen := self._core.store.dialect.listen) and not self._options.in_process:
            queues = self._options.queues
            self._start_thread("wakeups", lambda: relay_wakeups(listen, queues, self.inbox, done))
        try:
            while self._step(monotonic()):
                self._wait(monotonic())
        finally:
            done.set()
            self._pool.destroy()
            self._ledger.close()
            self.heartbeat.stop()
            for thread in (heartbeat, rollups):
                thread.join(self._core.settings.database_timeout if self._options.in_process else 2)
            self._journal.sum_up()
            self.inbox.close()

    def _step(self, now: float) -> bool:
        reported, lost = self._pool.hear(now)
        self._journal.note_failures(lost)
        self._note_outcomes(reported + lost, now)
        for item in self.inbox.take():
            self._take_in(item, now)
        self._shutdown.tend(now)
        self._pool.tend(now)
        if self._errand is None:
            self._consult_ledger(now)
        errand = self._errand
        has_outcomes = bool(self._entries or (errand and errand.has_entries))
        is_claiming = self._is_in_doubt or bool(errand and errand.is_claiming)
        return not self._shutdown.is_over(now, has_outcomes=has_outcomes, is_claiming=is_claiming)

    def _wait(self, now: float) -> None:
        look_at = self._polling.due_at if self._errand is None else inf
        due = min(look_at, self._pool.due_at(now), self._shutdown.due_at, self._journal.due_at)
        timeout = min(due - now, 1)
        poll = select.poll()
        poll.register(self.inbox.bell, select.POLLIN)
        for member in self._pool.members:
            if member.link.unsent:
                poll.register(member.link.commands, select.POLLOUT)
            if self._is_racing(len(member.link.unstarted)):
                timeout = min(timeout, GATHER_REPORTS_FOR)
            else:
                poll.register(member.link.reports, select.POLLIN)
        poll.poll(max(timeout, 0) * 1000)

    def _is_racing(self, unstarted: int) -> bool:
        """Waking for each report of a quick job would cost more than the job."""
        return unstarted > 20 or bool(
            self._errand and self._pool.pace.job_seconds < 0.0002 and unstarted
        )

    def _note_outcomes(self, finished: Finished, now: float) -> None:
        self._journal.note(finished, now)
        if not finished:
            return
        self._entries.outcomes += [outcome for _, outcome in finished]
        for observer in self.observers:
            observer(finished)
        if self._options.once and attempts_run(finished):
            self._shutdown.wind_down(now)

    def _take_in(self, item: object, now: float) -> None:
        if isinstance(item, Reply):
            self._take_reply(item, now)
        elif isinstance(item, BaseException):
            raise item
        elif item is News.WAKE:
            self._polling.wake(now)
        elif item is News.STOP:
            self._shutdown.request(now)
        elif item is News.EVICTED:
            logger.error("This worker was taken for dead, so it stops the jobs it was running")
            for member in self._pool.members:
                if member.load:
                    member.stop_all(StopReason.EVICTION, now, self._core.settings.kill_grace)

    def _consult_ledger(self, now: float) -> None:
        ready_members = sum(member.takes_jobs for member in self._pool.members)
        has_new_room, self._ready_members = ready_members > self._ready_members, ready_members
        if self._entries.progress:
            self._polling.look_by(now + SAVE_PROGRESS_WITHIN)
        if not (self._entries.are_urgent or has_new_room or now >= self._polling.due_at):
            return
        self._polling.due_at = inf  # until the ledger replies
        is_fresh = self.heartbeat.is_fresh()
        if not (self._entries or is_fresh):
            return  # the heartbeat wakes us
        room = self._pool.room(now) if is_fresh else Room()
        is_idle = self._pool.is_idle and not self._entries and not self._is_in_doubt
        request = Request(
            self.heartbeat.worker_id,
            self._entries.take(),
            Capacity(room.size, len(room.slots)) if room.size else None,
            {job.id: job.claim for job in self._pool.held()} if self._is_in_doubt else None,
            is_idle,
        )
        self._errand = Errand(request, room, now)
        self._ledger.requests.put(request)

    def _take_reply(self, reply: Reply, now: float) -> None:
        errand, self._errand = self._errand, None
        assert errand and reply.outlook
        self._is_in_doubt = reply.is_in_doubt
        self._answer_asks(reply.written.answers)
        self._deliver_hooks(reply.written.hooks, errand, now)
        claimed = reply.written.claimed
        assignments = claimed.assignments if claimed else []
        if claimed:
            self._pool.pace.note_claim(len(assignments), was_cut=claimed.was_cut)
        if assignments:
            self._pool.pace.note_cycle(now - errand.sent_at)
            self._polling.quicken()
            self._share_out(assignments, errand, now)
        self._journal.note_failures(reply.settled)
        self._note_outcomes(reply.settled, now)
        if stops := reply.outlook.controls.stops:
            for member in self._pool.members:
                member.stop(stops, StopReason.CANCEL, now, self._core.settings.kill_grace)
        is_full = len(assignments) >= len(errand.room.slots) and bool(reply.outlook.ready)
        self._pool.scaling.note_backlog(is_full, now)
        if reply.is_drained:
            self._shutdown.wind_down(now)
        is_eager = self._options.burst or (is_full and self._pool.scaling.can_grow)
        self._polling.plan(reply, now, is_eager=is_eager)

    def _share_out(self, assignments: list[Assignment], errand: Errand, now: float) -> None:
        if errand.worker_id == self.heartbeat.worker_id and self.heartbeat.is_fresh():
            self._pool.share_out(assignments, errand.room, now)
        else:
            self._entries.hand_back(assignments)

    def _answer_asks(self, answers: Sequence[tuple[int, bool]]) -> None:
        for job_id, granted in answers:
            for member in self._pool.members:
                if job_id in member.link.started:
                    member.link.send(Answer(job_id, granted))

    def _deliver_hooks(
        self, hooks: Sequence[tuple[int, Assignment]], errand: Errand, now: float
    ) -> None:
        """A hook goes to the executor that still has the exception."""
        for buried_id, hook in hooks:
            keepers = [member for member in self._pool.members if buried_id in member.awaited_hooks]
            if keepers and not self._shutdown.is_interrupting:
                keepers[0].assign([hook], now)
            else:
                self._entries.hand_back([hook])
        for member in self._pool.members:
            member.awaited_hooks -= errand.kept_errors

    def _start_thread(self, name: str, work: Callable[[], None]) -> threading.Thread:
        def run() -> None:
            try:
                work()
            except BaseException as error:
                self.inbox.post(error)

        thread = threading.Thread(target=run, name=f"queuety-{name}", daemon=True)
        thread.start()
        return thread
