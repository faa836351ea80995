"""A supervisor's executors: keeping them alive, and sharing jobs out among them."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from math import inf
from operator import attrgetter

from queuety.config.settings import Settings
from queuety.errors import ConfigurationError
from queuety.jobs.attempts import Assignment
from queuety.jobs.demands import Verdict
from queuety.worker.options import WorkOptions
from queuety.worker.pool.executor_handle import ExecutorHandle
from queuety.worker.pool.isolation import Isolation
from queuety.worker.pool.memory import Memory
from queuety.worker.pool.pending_writes import Finished, PendingAsk, PendingWrites, for_each_job
from queuety.worker.pool.pipes import MOST_TICKETS, ExecutorPipes
from queuety.worker.pool.prefetch import Prefetch
from queuety.worker.pool.processes import Host
from queuety.worker.pool.scaling import Scaling
from queuety.worker.protocol import Ends

RESPAWN_PAUSE = 1.0  # after an executor that could not even start
AWAIT_OPTIONS_FOR = 0.25

logger = logging.getLogger("queuety.worker")


@dataclass
class Room:
    """Where the jobs of one claim will go, fixed before it is made."""

    slots: list[ExecutorHandle] = field(default_factory=list)  # one entry for each free slot
    ahead: list[tuple[ExecutorHandle, int]] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.slots) + sum(count for _, count in self.ahead)


class Pool:
    def __init__(
        self,
        settings: Settings,
        options: WorkOptions,
        writes: PendingWrites,
        host: Callable[[Ends], Host],
    ) -> None:
        self.executors: list[ExecutorHandle] = []
        self.prefetch = Prefetch()
        self.isolation = Isolation(writes)
        self.is_closing = False
        self._memory = Memory()
        self.scaling = Scaling(options, self._memory)
        self._settings = settings
        self._options = options
        self._writes = writes
        self._start_host = host
        self._spawn_at = 0.0
        self._awaits_options_until = 0.0
        self._has_worked = False

    @property
    def is_idle(self) -> bool:
        return all(executor.is_idle for executor in self.executors)

    def held(self) -> Iterator[Assignment]:
        for executor in self.executors:
            withheld = (assignment for assignment, _ in executor.withheld)
            for each in (*executor.pipes.started.values(), *executor.pipes.unstarted, *withheld):
                yield from each.jobs

    def due_at(self, now: float) -> float:
        spawn_at = self._spawn_at if self._spawn_at > now else inf
        return min([spawn_at, *(executor.due_at(now) for executor in self.executors)])

    def hear(self, now: float) -> tuple[Finished, Finished]:
        """The attempts that executors have reported on, and those that died with theirs."""
        reported: Finished = []
        lost: Finished = []
        for executor in list(self.executors):
            if finished := executor.hear(now):
                self.prefetch.note_jobs(finished)
                finished = for_each_job(finished)
                executor.awaited_hooks.update([o.id for _, o in finished if o.keeps_error])
                self._recycle_if_due(executor, now)
                reported += finished
            if executor.pipes.has_ended:
                lost += for_each_job(self._remove(executor, now))
                reported += for_each_job(executor.withheld)
        return reported, lost

    def tend(self, now: float) -> None:
        for executor in self.executors:
            executor.tend(now)
        if not self.is_closing:
            self.scaling.adjust(self._regular(), now)
            while len(self._regular()) < self.scaling.size:
                if now < self._spawn_at or not self._spawn(now):
                    break
            if self.isolation.needs_executor(now):
                self.isolation.executor = self._spawn(now)
                if not self.isolation.executor:
                    self.isolation.suspend(now)

    def await_options(self, now: float) -> None:
        """Claim nothing that would overtake provisional jobs, unless their constructors dawdle."""
        self._awaits_options_until = now + AWAIT_OPTIONS_FOR

    def room(self, now: float, promised: Counter[ExecutorHandle]) -> Room:
        """`promised` counts the slots for which a claim is under way."""
        if now < self._awaits_options_until and any(job.policy for job in self.held()):
            return Room()
        executors = [executor for executor in self._regular() if executor.takes_jobs]
        if self._options.once or self._memory.spare_megabytes(now) < 0:
            return Room(executors[:1] if self.is_idle and not promised else [])
        room, free, lent = Room(), {}, self._slots_in_use_elsewhere()
        for executor in executors:
            load = executor.load + promised[executor]
            most = min(MOST_TICKETS // 2, self._allowance(executor) - promised[executor])
            if executor in lent:
                most = min(most, self._options.concurrency - lent[executor] - load)
            free[executor] = max(0, min(self._options.concurrency - load, most))
            ahead = min(self._options.concurrency + self._ahead(executor, now) - load, most)
            if ahead > free[executor]:
                room.ahead.append((executor, ahead - free[executor]))
        for turn in range(max(free.values(), default=0)):  # by turns, to use every process
            room.slots += [executor for executor in executors if free[executor] > turn]
        return room

    def share_out(self, assignments: list[Assignment], room: Room, now: float) -> None:
        if any(map(attrgetter("is_suspect"), assignments)) and self._can_isolate(now):
            assignments = self._isolate_suspects(assignments, len(room.slots), now)
        elif room.slots:
            self.isolation.note_none_waiting(now)
        shares: dict[ExecutorHandle, list[Assignment]] = {}
        for executor, assignment in zip(room.slots, assignments, strict=False):
            shares.setdefault(executor, []).append(assignment)
        rest, space = assignments[len(room.slots) :], room.size - len(room.slots)
        for executor, count in room.ahead:
            portion = -(-len(rest) * count // space)
            shares.setdefault(executor, []).extend(rest[:portion])
            rest, space = rest[portion:], space - count
        for executor, share in shares.items():
            if not (executor.takes_jobs and executor in self.executors):
                self._writes.hand_back(share)
            elif share:
                executor.assign(share, now)

    def answer(self, answers: Sequence[tuple[PendingAsk, Verdict]]) -> None:
        for executor in self.executors if answers else ():
            executor.answer(answers)

    def take_back(self, queues: Collection[str], now: float) -> None:
        """Start no more of the jobs that were claimed ahead from these queues."""
        for executor in self.executors:
            if any(job.queue in queues for job in executor.pipes.unstarted):
                executor.take_back(now)

    def take_back_held(self, names: Set[str], now: float) -> None:
        """Start no more of the jobs that were claimed ahead of these holds."""
        for executor in self.executors:
            if any(not names.isdisjoint(job.hold_names) for job in executor.pipes.unstarted):
                executor.take_back(now)

    def take_back_offered(self, asks: Iterable[PendingAsk], now: float) -> None:
        """Free the locks that running jobs ask for, where they are kept for unstarted ones."""
        wanted = {demand.gate for _, _, demand in asks if demand.is_lock}
        for executor in self.executors if wanted else ():
            if mistakes := [
                (job, offer, False)
                for job in executor.pipes.unstarted
                for offer in job.offered
                if offer.gate in wanted
            ]:
                self._writes.offer_hints += mistakes
                executor.take_back(now)

    def close(self, now: float) -> None:
        self.is_closing = True
        for executor in self.executors:
            executor.retire(now)

    def destroy(self) -> None:
        for executor in self.executors:
            executor.pipes.hang_up()
            executor.host.reap()
            executor.pipes.close()

    def _regular(self) -> list[ExecutorHandle]:
        """Those that make up the pool's size: neither retiring, nor kept for suspects."""
        extra = self.isolation.executor
        return [each for each in self.executors if not each.is_retiring and each is not extra]

    def _can_isolate(self, now: float) -> bool:
        is_alone_anyway = self._options.concurrency == 1 or self._options.once
        return not (is_alone_anyway or self.is_closing or self.isolation.is_suspended(now))

    def _isolate_suspects(self, jobs: list[Assignment], slots: int, now: float) -> list[Assignment]:
        """Gives the jobs for the other slots. One claimed ahead would take a suspect's slot."""
        self._writes.hand_back(jobs[slots:])
        for job in jobs[:slots]:
            if job.is_suspect:
                self.isolation.start_or_put_off(job, now)
        return [job for job in jobs[:slots] if not job.is_suspect]

    def _slots_in_use_elsewhere(self) -> dict[ExecutorHandle, int]:
        """The jobs of other executors count against the slots of the regular ones."""
        regular = self._regular()
        lent, owed = {}, sum(each.load for each in self.executors if each not in regular)
        for executor in reversed(regular):
            if owed:
                lent[executor] = min(owed, self._options.concurrency)
                owed -= lent[executor]
        return lent

    def _ahead(self, executor: ExecutorHandle, now: float) -> int:
        is_stuck = executor.load and now - executor.moved_at > self.prefetch.patience
        if is_stuck or self._options.in_process:
            return 0
        return min(self.prefetch.jobs_ahead(self._options.concurrency), executor.credit)

    def _allowance(self, executor: ExecutorHandle) -> int:
        tickets = MOST_TICKETS * 3 // 4 - len(executor.pipes.unstarted)  # the rest are for hooks
        if (most := self._settings.worker_max_jobs) and not self._options.in_process:
            return min(tickets, most - executor.jobs_done - executor.load)
        return tickets

    def _recycle_if_due(self, executor: ExecutorHandle, now: float) -> None:
        most_jobs, most_memory = self._settings.worker_max_jobs, self._settings.worker_max_memory
        if executor.is_retiring or self._options.in_process:
            return
        if most_jobs and executor.jobs_done >= most_jobs:
            logger.debug("Replacing an executor after %d jobs", executor.jobs_done)
            executor.retire(now)
        elif most_memory and (used := executor.host.megabytes()) > most_memory:
            logger.info("Replacing an executor that has grown to %d MB", used)
            executor.retire(now)

    def _spawn(self, now: float) -> ExecutorHandle | None:
        pipes = ExecutorPipes()
        try:
            host = self._start_host(pipes.far_ends)
        except OSError as error:
            pipes.close()
            self._note_false_start(str(error), now)
            return None
        self.executors.append(ExecutorHandle(pipes, host, self._settings, self._writes))
        return self.executors[-1]

    def _remove(self, executor: ExecutorHandle, now: float) -> Finished:
        self._has_worked = self._has_worked or any(other.is_ready for other in self.executors)
        self.executors.remove(executor)
        lost, how = executor.end(now)
        if executor is self.isolation.executor:
            self.isolation.executor = None
            if not (executor.is_ready or executor.is_retiring):
                self.isolation.suspend(now)
        if not executor.is_retiring:
            if executor.is_ready:
                logger.warning("An executor %s; starting another", how)
            else:
                self._note_false_start(f"it {how}", now)
        return lost

    def _note_false_start(self, why: str, now: float) -> None:
        self._has_worked = self._has_worked or any(other.is_ready for other in self.executors)
        if not self._has_worked and "signal" not in why:
            raise ConfigurationError(f"an executor could not start: {why}")
        logger.error("An executor could not start: %s", why)
        self._spawn_at = now + RESPAWN_PAUSE
