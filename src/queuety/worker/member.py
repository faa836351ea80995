"""One executor, as its supervisor sees it."""

from __future__ import annotations

from collections.abc import Collection
from math import inf

from queuety.jobs.attempts import HOOK_OWNER, Assignment, Outcome
from queuety.settings import Settings
from queuety.worker import messages
from queuety.worker.entries import Entries, Finished
from queuety.worker.link import Link
from queuety.worker.messages import Report, Stop, StopReason
from queuety.worker.processes import Host
from queuety.worker.watch import Watch

TAKE_BACK_AFTER = 0.25
NOTICE_STARTS_WITHIN = 0.02
REPEAT_STOP_EVERY = 0.1


class Member:
    def __init__(self, link: Link, host: Host, settings: Settings, entries: Entries) -> None:
        self.link = link
        self.host = host
        self.is_ready = False
        self.is_retiring = False
        self.jobs_done = 0
        self.credit = 0  # how many jobs it has earned the right to hold ahead
        self.moved_at = 0.0  # when it last started or finished a job
        self.awaited_hooks: set[int] = set()  # buried jobs whose exceptions it keeps
        self._settings = settings
        self._entries = entries
        self._watches: dict[int, Watch] = {}
        self._watches_due_at = inf
        self._waiting_since = inf  # for the oldest unstarted job, roughly
        self._starts_until_fresh = 0
        self._kill_at = inf
        self._was_killed = False
        self.withheld: Finished = []  # outcomes that wait for its children to die

    @property
    def load(self) -> int:
        return len(self.link.started) + len(self.link.unstarted)

    @property
    def is_idle(self) -> bool:
        return not (self.load or self.withheld or self.awaited_hooks)

    @property
    def takes_jobs(self) -> bool:
        # One that may be killed to stop a job gets nothing new.
        is_doomed = self._watches_due_at < inf and any(w.stop for w in self._watches.values())
        return self.is_ready and not self.is_retiring and not is_doomed

    def due_at(self, now: float) -> float:
        notice = now + NOTICE_STARTS_WITHIN if self.link.unstarted else inf
        return min(self._watches_due_at, self._kill_at, notice)

    def assign(self, assignments: list[Assignment], now: float) -> None:
        was_clear = not self.link.unstarted
        self.link.assign(assignments)
        if was_clear:
            self._restart_wait(now)

    def hear(self, now: float) -> Finished:
        reports = self.link.receive()
        starts = self.link.note_starts()  # second, so that every report is of a job we know started
        finished: Finished = []
        for report in reports:
            if type(report) is not Outcome:
                self._note(report, now)
            elif assignment := self.link.started.pop(report.id, None):
                watch = self._watches.pop(report.id, None)
                held_back = watch is not None and watch.stop and self._has_left_children(now)
                (self.withheld if held_back else finished).append((assignment, report))
        if starts or finished:
            self._note_movement(starts, len(finished), now)
        return finished

    def tend(self, now: float) -> None:
        if self.link.unsent:
            self.link.push()
        if self.link.unstarted and now > self._waiting_since + TAKE_BACK_AFTER:
            self.take_back(now)
        if now >= self._watches_due_at:
            self._tend_watches(now)
        if self.is_retiring and not (self.load or self.awaited_hooks or self.link.has_hung_up):
            self.link.hang_up()
            self._kill_at = min(self._kill_at, now + max(self._settings.kill_grace, 1))
        if now >= self._kill_at:
            self._kill_at, self._was_killed, self.is_retiring = inf, True, True
            self.host.kill()

    def take_back(self, now: float) -> None:
        """Hand back the unstarted jobs, bar hooks whose exception is here."""
        taken = self.link.take_back()
        self._entries.hand_back(job for job in taken if job.owner != HOOK_OWNER)
        if hooks := [job for job in taken if job.owner == HOOK_OWNER]:
            self.link.assign(hooks)
        self.credit = 0
        self._restart_wait(now)

    def retire(self, now: float) -> None:
        if not self.is_retiring:
            self.is_retiring = True
            self.take_back(now)

    def stop(self, job_ids: Collection[int], reason: StopReason, now: float, grace: float) -> None:
        if any(job.id in job_ids for job in self.link.unstarted):
            self.take_back(now)
        self._note_starts(now)
        for job_id in self.link.started.keys() & job_ids:
            self._watch(job_id, now).call_stop(reason, now, grace)
            self._watches_due_at = now

    def stop_all(self, reason: StopReason, now: float, grace: float) -> None:
        self.is_retiring = True
        self._entries.hand_back(self.link.take_back())
        self._note_starts(now)
        self.stop(list(self.link.started), reason, now, grace)
        self._kill_at = min(self._kill_at, now + max(grace, 1))

    def end(self, now: float) -> tuple[Finished, str]:
        """The executor has gone. Gives the outcomes of what it was running, and how it went."""
        how = self.host.reap()
        self._entries.hand_back(self.link.take_back())
        self.link.note_starts()
        self.link.close()
        watches = [self._watch(job_id, now) for job_id in self.link.started]
        timed_out = [watch for watch in watches if watch.stop is StopReason.TIMEOUT]
        self._entries.strikes += [throttle for watch in timed_out for throttle in watch.throttles]
        return [
            (w.assignment, w.lost(now, how, by_our_kill=self._was_killed)) for w in watches
        ], how

    def _note_starts(self, now: float) -> None:
        """A start is noted only once, so whoever notes it must set its deadline."""
        if starts := self.link.note_starts():
            self._note_movement(starts, 0, now)

    def _note_movement(self, starts: int, finishes: int, now: float) -> None:
        self.moved_at = now
        self.jobs_done += finishes
        self.credit += finishes
        self._starts_until_fresh -= starts
        if self._starts_until_fresh <= 0:
            self._restart_wait(now)
        for job_id in self.link.started.keys() - self._watches.keys():
            self._watch(job_id, now)

    def _restart_wait(self, now: float) -> None:
        self._waiting_since, self._starts_until_fresh = now, len(self.link.unstarted)

    def _watch(self, job_id: int, now: float) -> Watch:
        if job_id not in self._watches:
            assignment = self.link.started[job_id]
            limit = assignment.time_limit(self._settings)
            watch = self._watches[job_id] = Watch(assignment, now, limit, now + (limit or inf))
            self._watches_due_at = min(self._watches_due_at, watch.deadline)
        return self._watches[job_id]

    def _tend_watches(self, now: float) -> None:
        for job_id, watch in self._watches.items():
            if now >= watch.deadline and watch.stop is None:
                watch.call_stop(StopReason.TIMEOUT, now, self._settings.kill_grace)
                self.take_back(now)
            if watch.stop and now >= watch.remind_at:
                self.link.send(Stop(job_id, watch.stop))
                watch.remind_at = now + REPEAT_STOP_EVERY
            if now >= watch.kill_at:
                watch.kill_at, self._kill_at = inf, now
            if now >= watch.count_start_at:
                watch.count_start_at = inf
                self._entries.window_starts.append(job_id)
        self._watches_due_at = min((w.due_at for w in self._watches.values()), default=inf)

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
        if isinstance(report, messages.Ready):
            self.is_ready, self.moved_at = True, now
        elif report.id in self.link.started:
            watch = self._watch(report.id, now)
            watch.hear(report, self._entries, now)
            self._watches_due_at = min(self._watches_due_at, watch.due_at)
