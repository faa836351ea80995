"""One executor, as its supervisor sees it."""

from __future__ import annotations

import logging
from collections.abc import Collection, Iterable
from math import inf

from queuety.config.settings import Settings
from queuety.jobs.attempts import HOOK_OWNER, Assignment, Ending, Outcome
from queuety.jobs.demands import Verdict
from queuety.worker import protocol
from queuety.worker.pool.pending_writes import Finished, PendingAsk, PendingWrites, for_each_job
from queuety.worker.pool.pipes import ExecutorPipes
from queuety.worker.pool.processes import Host
from queuety.worker.pool.running_attempt import RunningAttempt
from queuety.worker.protocol import Answer, Report, Stop, StopReason

CREDIT_A_JOB = 4  # so that claims reach their full size in five cycles
TAKE_BACK_AFTER = 0.25
NOTICE_STARTS_WITHIN = 0.02
REPEAT_STOP_EVERY = 0.1

logger = logging.getLogger("queuety.worker")


class ExecutorHandle:
    def __init__(
        self, pipes: ExecutorPipes, host: Host, settings: Settings, writes: PendingWrites
    ) -> None:
        self.pipes = pipes
        self.host = host
        self.is_ready = False
        self.is_retiring = False
        self.jobs_done = 0
        self.credit = 0  # how many jobs it may be given ahead
        self.moved_at = 0.0  # when it last started or finished a job
        self.awaited_hooks: set[int] = set()  # buried jobs whose exceptions it keeps
        self._settings = settings
        self._writes = writes
        self._attempts: dict[int, RunningAttempt] = {}
        self._attempts_due_at = inf
        self._waiting_since = inf  # for the oldest unstarted job, roughly
        self._starts_until_fresh = 0
        self._stuck_since = inf  # it has let jobs wait, and has not said since that it is ready
        self._kill_at = inf
        self._was_killed = False
        self.withheld: Finished = []  # outcomes that wait for its children to die

    @property
    def load(self) -> int:
        return len(self.pipes.started) + len(self.pipes.unstarted)

    @property
    def is_idle(self) -> bool:
        return not (self.load or self.withheld or self.awaited_hooks)

    @property
    def takes_jobs(self) -> bool:
        # One that may be killed to stop a job gets nothing new.
        is_doomed = self._attempts_due_at < inf and any(
            each.stop for each in self._attempts.values()
        )
        return self.is_ready and not (self.is_retiring or is_doomed or self._stuck_since < inf)

    def due_at(self, now: float) -> float:
        notice = now + NOTICE_STARTS_WITHIN if self.pipes.unstarted else inf
        return min(self._attempts_due_at, self._kill_at, notice)

    def assign(self, assignments: list[Assignment], now: float) -> None:
        was_clear = not self.pipes.unstarted
        self.pipes.assign(assignments)
        if was_clear:
            self._restart_wait(now)

    def answer(self, answers: Iterable[tuple[PendingAsk, Verdict]]) -> None:
        """Pass on those that are for its jobs."""
        ours = []
        for (job_id, claim, demand), verdict in answers:
            if (job := self.pipes.started.get(job_id)) and job.claim == claim:
                ours.append(Answer(job_id, verdict))
                if verdict is None:  # where offers meet twins, ours do no good either
                    self._writes.offer_hints.append((job, demand, False))
        self.pipes.send(*ours)

    def hear(self, now: float) -> Finished:
        reports = self.pipes.receive()
        # Starts are noted second, so that every report is of a job that we know has started.
        starts = self.pipes.note_starts()
        finished: Finished = []
        for report in reports:
            if type(report) is not Outcome:
                self._note(report, now)
            elif assignment := self.pipes.started.pop(report.id, None):
                attempt = self._attempts.pop(report.id, None)
                if report.plain and attempt is None:
                    finished.append((assignment, report))
                elif report.ending is Ending.HANDED_BACK:  # it says nothing of how long jobs take
                    self._writes.outcomes += [o for _, o in for_each_job([(assignment, report)])]
                else:
                    was_stopped = attempt is not None and (attempt.stop or attempt.was_stopped)
                    held_back = was_stopped and self._has_left_children(now)
                    (self.withheld if held_back else finished).append((assignment, report))
        if starts or finished:
            self._note_movement(starts, len(finished), now)
        return finished

    def tend(self, now: float) -> None:
        if self.pipes.unsent:
            self.pipes.push()
        if self.pipes.unstarted and now > self._waiting_since + TAKE_BACK_AFTER:
            self._stuck_since = now if self.take_back(now) else self._stuck_since
        if self._stuck_since < inf and not self.load:
            self._replace_if_hung(now)
        if now >= self._attempts_due_at:
            self._tend_attempts(now)
        if self.is_retiring and not (self.load or self.awaited_hooks or self.pipes.has_hung_up):
            self.pipes.hang_up()
            self._kill_at = min(self._kill_at, now + max(self._settings.kill_grace, 1))
        if now >= self._kill_at:
            self._kill_at, self._was_killed, self.is_retiring = inf, True, True
            self.host.kill()

    def take_back(self, now: float) -> bool:
        """Hand back unstarted jobs, except hooks that need this executor. False if it had none."""
        taken = self.pipes.take_back()
        self._writes.hand_back(job for job in taken if job.owner != HOOK_OWNER)
        if hooks := [job for job in taken if job.owner == HOOK_OWNER]:
            self.pipes.assign(hooks)
        self.credit = 0
        self._restart_wait(now)
        return bool(taken)

    def retire(self, now: float) -> None:
        if not self.is_retiring:
            self.is_retiring = True
            self.take_back(now)

    def stop(self, job_ids: Collection[int], reason: StopReason, now: float, grace: float) -> None:
        """A chunk that has started is stopped only if all of its jobs are among these."""
        if any(job.id in job_ids for each in self.pipes.unstarted for job in each.jobs):
            self.take_back(now)
        self._note_starts(now)
        for job_id in self.pipes.started.keys() & job_ids:
            if all(job.id in job_ids for job in self.pipes.started[job_id].members):
                self._attempt_of(job_id, now).call_stop(reason, now, grace)
                self._attempts_due_at = now

    def stop_all(self, reason: StopReason, now: float, grace: float) -> None:
        self.is_retiring = True
        self._writes.hand_back(self.pipes.take_back())
        self._note_starts(now)
        started = {job.id for each in self.pipes.started.values() for job in each.jobs}
        self.stop(started, reason, now, grace)
        self._kill_at = min(self._kill_at, now + max(grace, 1))

    def end(self, now: float) -> tuple[Finished, str]:
        """The executor has gone. Gives the outcomes of what it was running, and how it went."""
        how = self.host.reap()
        self._writes.hand_back(self.pipes.take_back())
        self.pipes.note_starts()
        self.pipes.close()
        attempts = [self._attempt_of(job_id, now) for job_id in self.pipes.started]
        self.withheld += [(each.assignment, each.outcome) for each in attempts if each.outcome]
        attempts = [each for each in attempts if not each.outcome]
        timed_out = [attempt for attempt in attempts if attempt.stop is StopReason.TIMEOUT]
        self._writes.strikes += [
            throttle for attempt in timed_out for throttle in attempt.throttles
        ]
        return [
            (each.assignment, each.lost(now, how, by_our_kill=self._was_killed))
            for each in attempts
        ], how

    def _replace_if_hung(self, now: float) -> None:
        """With no job running, no job's deadline will ever end it."""
        waited = now - max(self._stuck_since, self.moved_at)
        if waited > self._settings.stale_timeout and not self.is_retiring:
            logger.warning("An executor has started no job for %.0f s; replacing it", waited)
            self.retire(now)

    def _note_starts(self, now: float) -> None:
        """A start is noted only once, so whoever notes it must set its deadline."""
        if starts := self.pipes.note_starts():
            self._note_movement(starts, 0, now)

    def _note_movement(self, starts: int, finishes: int, now: float) -> None:
        self.moved_at = now
        self.jobs_done += finishes
        self.credit += CREDIT_A_JOB * finishes
        self._starts_until_fresh -= starts
        if self._starts_until_fresh <= 0:
            self._restart_wait(now)
        for job_id in self.pipes.started.keys() - self._attempts.keys():
            self._attempt_of(job_id, now)

    def _restart_wait(self, now: float) -> None:
        self._waiting_since, self._starts_until_fresh = now, len(self.pipes.unstarted)

    def _attempt_of(self, job_id: int, now: float) -> RunningAttempt:
        if job_id not in self._attempts:
            assignment = self.pipes.started[job_id]
            limit = assignment.time_limit(self._settings)
            attempt = self._attempts[job_id] = RunningAttempt(
                assignment, now, limit, now + (limit or inf)
            )
            self._attempts_due_at = min(self._attempts_due_at, attempt.deadline)
        return self._attempts[job_id]

    def _tend_attempts(self, now: float) -> None:
        for job_id, attempt in self._attempts.items():
            if now >= attempt.deadline and attempt.stop is None:
                attempt.call_stop(StopReason.TIMEOUT, now, self._settings.kill_grace)
                self.take_back(now)
            if attempt.stop and now >= attempt.remind_at:
                self.pipes.send(Stop(job_id, attempt.stop))
                attempt.remind_at = now + REPEAT_STOP_EVERY
            if now >= attempt.kill_at:
                attempt.kill_at, self._kill_at = inf, now
            if now >= attempt.count_start_at:
                attempt.count_start_at = inf
                self._writes.window_starts.append(job_id)
            if now >= attempt.save_spend_at:
                attempt.save_spend_at = inf
                self._writes.spends[job_id, attempt.assignment.claim] = attempt.spent
        self._attempts_due_at = min((each.due_at for each in self._attempts.values()), default=inf)

    def _has_left_children(self, now: float) -> bool:
        """A stopped job's subprocess must not outlive it, or overlap its retry.

        We cannot tell whose a child is. So the executor retires, its children die with it, and
        the outcome waits until then.
        """
        if not self.host.has_children():
            return False
        self.retire(now)
        self._note_starts(now)
        if not self.load:
            self.host.kill_children()
        return True

    def _note(self, report: Report, now: float) -> None:
        if isinstance(report, protocol.Ready):
            self.is_ready, self.moved_at, self._stuck_since = True, now, inf
        elif report.id in self.pipes.started:
            attempt = self._attempt_of(report.id, now)
            attempt.hear(report, self._writes, now)
            self._attempts_due_at = min(self._attempts_due_at, attempt.due_at)
