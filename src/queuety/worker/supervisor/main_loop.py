"""The supervisor runs no job. It feeds executors, records what they report, and stops them."""

from __future__ import annotations

import logging
import select
import threading
from collections.abc import Callable, Sequence
from math import inf
from time import monotonic
from typing import TYPE_CHECKING

from queuety.events.listeners import event_relay
from queuety.jobs.attempts import Assignment
from queuety.middleware.gated import ASK_AGAIN_AFTER
from queuety.store.fairness.worker_turns import WorkerTurns
from queuety.store.jobs.claim import Capacity
from queuety.worker import provisional
from queuety.worker.options import WorkOptions
from queuety.worker.pool.executor_pool import Pool, Room
from queuety.worker.pool.pending_writes import Finished, PendingWrites, attempts_run
from queuety.worker.pool.pipes import MOST_TICKETS
from queuety.worker.pool.processes import Host
from queuety.worker.protocol import Ends, StopReason
from queuety.worker.supervisor.cycles_in_flight import CyclesInFlight, RequestInFlight
from queuety.worker.supervisor.database_loop import DatabaseLoop
from queuety.worker.supervisor.heartbeat import BEATS_PER_TIMEOUT, Heartbeat
from queuety.worker.supervisor.inbox import Held, Inbox, Notice, Paused
from queuety.worker.supervisor.index_builds import build_due_indexes
from queuety.worker.supervisor.job_log import JobLog
from queuety.worker.supervisor.listener_thread import ListenerThread
from queuety.worker.supervisor.lock_loop import LockLoop, LockReply
from queuety.worker.supervisor.maintenance import Maintenance
from queuety.worker.supervisor.metrics import Metrics
from queuety.worker.supervisor.offers import OfferLearner
from queuety.worker.supervisor.outages import Outage
from queuety.worker.supervisor.polling import Polling
from queuety.worker.supervisor.requests import Reply, Request
from queuety.worker.supervisor.shutdown import Shutdown
from queuety.worker.supervisor.wakeups import relay_wakeups

if TYPE_CHECKING:
    from queuety.core import Core

SAVE_PROGRESS_WITHIN = 0.1
GATHER_ITEMS_FOR = 0.01
GATHER_REPORTS_FOR = 0.002
HEAR_REPORTS_WITHIN = 0.005  # while they could not be written anyway
LONGEST_WAIT = 1

logger = logging.getLogger("queuety.worker")


class Supervisor:
    def __init__(self, core: Core, options: WorkOptions, host: Callable[[Ends], Host]) -> None:
        self.inbox = Inbox()
        self._metrics = Metrics(core.store)
        self.observers: list[Callable[[Finished], object]] = [self._metrics.note]
        self._core = core
        self._options = options
        self._writes = PendingWrites()
        self._pool = Pool(core.settings, options, self._writes, host)
        self._job_log = JobLog(core.listeners)
        self._shutdown = Shutdown(core.settings, self._pool)
        outage, executors = Outage(), self._pool.executors
        self.heartbeat = Heartbeat(core.store, options, self.inbox, outage, executors.__len__)
        maintenance = Maintenance(core, options, self.heartbeat)
        self._turns = WorkerTurns(
            among_queues=options.queue_order == "turns", is_brief=options.once
        )
        self._database_loops = [DatabaseLoop(core, options, self.inbox, outage, maintenance)]
        self._lock_loop: LockLoop | None = None
        # With one writer at a time, a second connection would gain nothing.
        if not (core.store.dialect.is_local or options.in_process):
            first = self._database_loops[0]
            second = DatabaseLoop(core, options, self.inbox, outage, maintenance=None, leader=first)
            self._database_loops.append(second)
            self._lock_loop = LockLoop(core.store, self.inbox)
        self._cycles = CyclesInFlight(
            self._database_loops, core.settings.stale_timeout / BEATS_PER_TIMEOUT
        )
        self._learner = OfferLearner(core.settings.stale_timeout)
        self._polling = Polling(core)
        self._ready_executors = 0
        self._has_started = False
        self._stuck_at = inf
        self._awaits_twin_until = 0.0

    @property
    def has_ready_executor(self) -> bool:
        return any(executor.is_ready for executor in list(self._pool.executors))

    def is_ready(self) -> bool:
        """Whether it has started and is not stopping. A later outage changes nothing."""
        self._has_started |= self.has_ready_executor and self.heartbeat.has_started
        return self._has_started and not self._pool.is_closing

    def is_responsive(self) -> bool:
        """Whether its loop is turning. The loop never waits for the database or for a job."""
        return monotonic() < self._stuck_at

    def run(self) -> None:
        if self._options.in_process:  # a flush promises that its listeners have been called
            self._supervise()
            return
        listeners = ListenerThread(self._core.listeners)
        listeners.start()
        token = event_relay.set(listeners.post)
        try:
            self._supervise()
        finally:
            event_relay.reset(token)
            listeners.close(self._shutdown.grace_left(monotonic()))

    def _supervise(self) -> None:
        done = threading.Event()
        for loop in self._database_loops:
            self._start_thread("database", loop.run)
        if self._lock_loop:
            for _ in range(LockLoop.THREADS):
                self._start_thread("locks", self._lock_loop.run)
        heartbeat = self._start_thread("heartbeat", self.heartbeat.run)
        metrics = self._start_thread("metrics", lambda: self._metrics.run(done))
        if (listen := self._core.store.dialect.listen) and not self._options.in_process:
            queues = self._options.queues
            self._start_thread("wakeups", lambda: relay_wakeups(listen, queues, self.inbox, done))
        if not self._options.in_process:
            self._start_thread("indexes", lambda: build_due_indexes(self._core.store, done))
        try:
            while self._step(monotonic()):
                self._wait(monotonic())
        finally:
            self._stuck_at = inf
            done.set()
            self._pool.destroy()
            for loop in self._database_loops:
                loop.close()
            if self._lock_loop:
                self._lock_loop.close()
            self.heartbeat.stop()
            for thread in (heartbeat, metrics):
                thread.join(self._core.settings.database_timeout if self._options.in_process else 2)
            self._job_log.sum_up()
            self.inbox.close()

    def _step(self, now: float) -> bool:
        self._stuck_at = now + LONGEST_WAIT + self._core.settings.stale_timeout
        for item in self.inbox.take():  # first, since slots stand idle for its jobs and answers
            self._take_in(item, now)
        reported, lost = self._pool.hear(now)
        if self._writes.asks and self._lock_loop:
            self._lock_loop.take_over(self._writes, now)
        self._job_log.note_failures(lost)
        self._note_outcomes(reported + lost, now)
        self._shutdown.tend(now)
        self._pool.tend(now)
        if not self._cycles or self._can_overlap_cycles(now):
            self._send_request(now)
        has_outcomes = bool(self._writes) or self._cycles.has_writes
        is_claiming = self._cycles.is_claiming
        return not self._shutdown.is_over(now, has_outcomes=has_outcomes, is_claiming=is_claiming)

    def _wait(self, now: float) -> None:
        look_at = inf if self._cycles else self._polling.due_at
        due = min(look_at, self._pool.due_at(now), self._shutdown.due_at, self._job_log.due_at)
        timeout = min(due - now, LONGEST_WAIT)
        poll = select.poll()
        poll.register(self.inbox.reader, select.POLLIN)
        can_write = self._can_write(now)
        for executor in self._pool.executors:
            if executor.pipes.unsent:
                poll.register(executor.pipes.commands, select.POLLOUT)
            if executor.load and not (can_write or executor.pipes.was_full):
                timeout = min(timeout, HEAR_REPORTS_WITHIN)
            elif self._is_running_quick_jobs(len(executor.pipes.unstarted)):
                timeout = min(timeout, GATHER_REPORTS_FOR)
            else:
                poll.register(executor.pipes.reports, select.POLLIN)
        poll.poll(max(timeout, 0) * 1000)

    def _can_write(self, now: float) -> bool:
        """Whether what an executor reported now could go to the database at once."""
        if self._lock_loop and self._lock_loop.awaits_asks(now):
            return True
        may_overlap = self._pool.prefetch.is_among_last_attempts and self._cycles.has_spare_loop
        return may_overlap or not self._cycles

    def _is_running_quick_jobs(self, unstarted: int) -> bool:
        """Waking for each report of a quick job would cost more than the job."""
        return unstarted > 20 or bool(
            self._cycles and self._pool.prefetch.job_seconds < 0.0002 and unstarted
        )

    def _note_outcomes(self, finished: Finished, now: float) -> None:
        self._job_log.note(finished, now)
        if not finished:
            return
        self._writes.outcomes += [outcome for _, outcome in finished]
        if raised := {name for _, outcome in finished if outcome.holds for name in outcome.holds}:
            self._pool.take_back_held(raised, now)
        for observer in self.observers:
            observer(finished)
        if self._options.once and attempts_run(finished):
            self._shutdown.wind_down(now)

    def _take_in(self, item: object, now: float) -> None:
        if isinstance(item, Reply):
            self._take_reply(item, now)
        elif isinstance(item, Paused):
            self._pool.take_back(item.queues, now)
        elif isinstance(item, Held):
            self._pool.take_back_held(item.names, now)
        elif isinstance(item, LockReply):
            assert self._lock_loop
            self._pool.answer([(ask, True) for ask in item.granted])
            self._lock_loop.give_back(item, self._writes)
        elif isinstance(item, BaseException):
            raise item
        elif item is Notice.WAKE:
            self._polling.wake(now)
        elif item is Notice.STOP:
            self._shutdown.request(now)
        elif item is Notice.EVICTED:
            logger.error("This worker was taken for dead, so it stops the jobs it was running")
            for executor in self._pool.executors:
                if executor.load:
                    executor.stop_all(StopReason.EVICTION, now, self._core.settings.kill_grace)

    def _can_overlap_cycles(self, now: float) -> bool:
        is_worth_it = self._pool.prefetch.is_among_last_attempts
        return is_worth_it and self._cycles.allow_another(self._writes, now)

    def _send_request(self, now: float) -> None:
        ready_executors = sum(executor.takes_jobs for executor in self._pool.executors)
        has_new_room, self._ready_executors = (
            ready_executors > self._ready_executors,
            ready_executors,
        )
        if self._writes.progress or self._writes.locks_taken:
            self._polling.look_by(now + SAVE_PROGRESS_WITHIN)
        if self._writes.items:
            self._polling.look_by(now + GATHER_ITEMS_FOR)
        if not (self._writes.are_urgent or has_new_room or now >= self._polling.due_at):
            return
        self._polling.due_at = inf  # until the database loop replies
        is_fresh = self.heartbeat.is_fresh()
        if not (self._writes or is_fresh):
            return  # the heartbeat wakes us
        self._pool.take_back_offered(self._writes.asks, now)
        self._learner.learn(self._writes.offer_hints)
        room = self._pool.room(now, self._cycles.promised_slots) if is_fresh else Room()
        is_waiting = self._cycles.is_in_doubt or self._pool.isolation.expects_suspects(now)
        is_waiting |= now < self._awaits_twin_until and not self._options.in_process
        is_idle = self._pool.is_idle and not (self._writes or is_waiting)
        must_settle = self._cycles.must_settle(now)
        request = Request(
            self.heartbeat.worker_id,
            self._writes.take(),
            Capacity(room.size, len(room.slots)) if room.size else None,
            {(job.id, job.claim) for job in self._pool.held()} if must_settle else None,
            is_idle,
            self._learner.offers,
            self._turns,
        )
        self._cycles.send(request, room, now)

    def _take_reply(self, reply: Reply, now: float) -> None:
        in_flight = self._cycles.end(reply)
        assert reply.due_work
        self._pool.answer(reply.written.answers)
        if in_flight.puts_off_twin:
            self._awaits_twin_until = now + 2 * ASK_AGAIN_AFTER  # a burst must not leave it behind
        self._deliver_hooks(reply.written.hooks, in_flight, now)
        claimed = reply.written.claimed
        assignments = claimed.assignments if claimed else []
        if claimed:
            self._pool.prefetch.note_claim(assignments, was_cut=claimed.was_cut)
        if assignments:
            self._pool.prefetch.note_cycle(now - in_flight.sent_at)
            self._polling.quicken()
            self._share_out(assignments, in_flight, now)
        if claimed and claimed.provisional:
            self._settle(claimed.provisional, in_flight, now)
        if stops := reply.due_work.controls.stops:
            for executor in self._pool.executors:
                executor.stop(stops, StopReason.CANCEL, now, self._core.settings.kill_grace)
        is_full = len(assignments) >= len(in_flight.room.slots) and bool(reply.due_work.ready)
        self._pool.scaling.note_backlog(is_full, now)
        if in_flight.room.slots and not assignments:
            self._pool.isolation.note_none_waiting(now)
        if reply.is_drained:
            self._shutdown.wind_down(now)
        is_eager = self._options.burst or (is_full and self._pool.scaling.can_grow)
        self._polling.plan(reply, now, is_eager=is_eager)

    def _share_out(
        self, assignments: list[Assignment], in_flight: RequestInFlight, now: float
    ) -> None:
        if in_flight.worker_id == self.heartbeat.worker_id and self.heartbeat.is_fresh():
            for job in assignments:
                if not job.plain:
                    job.requested_at = in_flight.sent_at
            self._pool.share_out(assignments, in_flight.room, now)
        else:
            self._writes.hand_back(assignments)

    def _settle(self, jobs: list[Assignment], in_flight: RequestInFlight, now: float) -> None:
        """Get provisional jobs their options."""
        tried = [(job, provisional.settle_in_supervisor(job, self._core.registry)) for job in jobs]
        settled = [(job, outcome) for job, outcome in tried if outcome]
        self._job_log.note_failures(settled)
        self._note_outcomes(settled, now)
        if rest := [job for job, outcome in tried if not outcome]:
            self._pool.await_options(now)
            self._polling.quicken()
            self._share_out(rest, in_flight, now)

    def _deliver_hooks(
        self, hooks: Sequence[tuple[int, Assignment]], in_flight: RequestInFlight, now: float
    ) -> None:
        """A hook goes to the executor that still has the exception."""
        for buried_id, hook in hooks:
            keepers = [
                executor for executor in self._pool.executors if buried_id in executor.awaited_hooks
            ]
            # A buried chunk may owe more hooks than the pipe has room for.
            if keepers and keepers[0].load < MOST_TICKETS and not self._shutdown.is_interrupting:
                keepers[0].assign([hook], now)
            else:
                self._writes.hand_back([hook])
        for executor in self._pool.executors:
            executor.awaited_hooks -= in_flight.kept_errors

    def _start_thread(self, name: str, work: Callable[[], None]) -> threading.Thread:
        relay = event_relay.get()

        def run() -> None:
            event_relay.set(relay)
            try:
                work()
            except BaseException as error:
                self.inbox.post(error)

        thread = threading.Thread(target=run, name=f"queuety-{name}", daemon=True)
        thread.start()
        return thread
