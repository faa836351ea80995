"""A supervisor's executors: keeping them alive, and sharing jobs out among them."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import inf

from queuety.errors import ConfigurationError
from queuety.jobs.attempts import Assignment
from queuety.settings import Settings
from queuety.worker.entries import Entries, Finished
from queuety.worker.link import MOST_TICKETS, Link
from queuety.worker.member import Member
from queuety.worker.memory import Memory
from queuety.worker.messages import Ends
from queuety.worker.options import WorkOptions
from queuety.worker.pace import Pace
from queuety.worker.processes import Host
from queuety.worker.scaling import Scaling

RESPAWN_PAUSE = 1.0  # after an executor that could not even start

logger = logging.getLogger("queuety.worker")


@dataclass
class Room:
    """Where the jobs of one claim will go, fixed before it is made."""

    slots: list[Member] = field(default_factory=list)  # one entry for each free slot
    ahead: list[tuple[Member, int]] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.slots) + sum(count for _, count in self.ahead)


class Pool:
    def __init__(
        self,
        settings: Settings,
        options: WorkOptions,
        entries: Entries,
        host: Callable[[Ends], Host],
    ) -> None:
        self.members: list[Member] = []
        self.pace = Pace()
        self.is_closing = False
        self._memory = Memory()
        self.scaling = Scaling(options, self._memory)
        self._settings = settings
        self._options = options
        self._entries = entries
        self._start_host = host
        self._spawn_at = 0.0
        self._has_worked = False

    @property
    def is_idle(self) -> bool:
        return all(member.is_idle for member in self.members)

    def held(self) -> Iterator[Assignment]:
        for member in self.members:
            yield from (*member.link.started.values(), *member.link.unstarted)
            yield from (assignment for assignment, _ in member.withheld)

    def due_at(self, now: float) -> float:
        spawn_at = self._spawn_at if self._spawn_at > now else inf
        return min([spawn_at, *(member.due_at(now) for member in self.members)])

    def hear(self, now: float) -> tuple[Finished, Finished]:
        """The attempts that executors have reported on, and those that died with theirs."""
        reported: Finished = []
        lost: Finished = []
        for member in list(self.members):
            if finished := member.hear(now):
                member.awaited_hooks.update([o.id for _, o in finished if o.keeps_error])
                self.pace.note_jobs(finished)
                self._recycle_if_due(member, now)
                reported += finished
            if member.link.has_ended:
                lost += self._bury(member, now)
                reported += member.withheld
        return reported, lost

    def tend(self, now: float) -> None:
        for member in self.members:
            member.tend(now)
        if not self.is_closing:
            self.scaling.adjust([member for member in self.members if not member.is_retiring], now)
            while sum(not member.is_retiring for member in self.members) < self.scaling.size:
                if now < self._spawn_at or not self._spawn(now):
                    break

    def room(self, now: float) -> Room:
        members = [member for member in self.members if member.takes_jobs]
        if self._options.once or self._memory.spare_megabytes(now) < 0:
            return Room(members[:1] if self.is_idle else [])
        room, free, lent = Room(), {}, self._slots_lent()
        for member in members:
            most = min(MOST_TICKETS // 2, self._allowance(member))
            if member in lent:
                most = min(most, self._options.concurrency - lent[member] - member.load)
            free[member] = max(0, min(self._options.concurrency - member.load, most))
            ahead = min(self._options.concurrency + self._ahead(member, now) - member.load, most)
            if ahead > free[member]:
                room.ahead.append((member, ahead - free[member]))
        for turn in range(max(free.values(), default=0)):  # by turns, to use every process
            room.slots += [member for member in members if free[member] > turn]
        return room

    def share_out(self, assignments: list[Assignment], room: Room, now: float) -> None:
        shares: dict[Member, list[Assignment]] = {}
        for member, assignment in zip(room.slots, assignments, strict=False):
            shares.setdefault(member, []).append(assignment)
        rest, space = assignments[len(room.slots) :], room.size - len(room.slots)
        for member, count in room.ahead:
            portion = -(-len(rest) * count // space)
            shares.setdefault(member, []).extend(rest[:portion])
            rest, space = rest[portion:], space - count
        for member, share in shares.items():
            if not (member.takes_jobs and member in self.members):
                self._entries.hand_back(share)
            elif share:
                member.assign(share, now)

    def close(self, now: float) -> None:
        self.is_closing = True
        for member in self.members:
            member.retire(now)

    def destroy(self) -> None:
        for member in self.members:
            member.link.hang_up()
            member.host.reap()
            member.link.close()

    def _slots_lent(self) -> dict[Member, int]:
        """The jobs of retiring executors still count, against the slots of their replacements."""
        lent, owed = {}, sum(member.load for member in self.members if member.is_retiring)
        for member in reversed(self.members):
            if owed and not member.is_retiring:
                lent[member] = min(owed, self._options.concurrency)
                owed -= lent[member]
        return lent

    def _ahead(self, member: Member, now: float) -> int:
        is_stuck = member.load and now - member.moved_at > self.pace.patience
        if is_stuck or self._options.in_process:
            return 0
        return min(self.pace.jobs_ahead(self._options.concurrency), member.credit)

    def _allowance(self, member: Member) -> int:
        tickets = MOST_TICKETS * 3 // 4 - len(member.link.unstarted)  # the rest are for hooks
        if (most := self._settings.worker_max_jobs) and not self._options.in_process:
            return min(tickets, most - member.jobs_done - member.load)
        return tickets

    def _recycle_if_due(self, member: Member, now: float) -> None:
        most_jobs, most_memory = self._settings.worker_max_jobs, self._settings.worker_max_memory
        if member.is_retiring or self._options.in_process:
            return
        if most_jobs and member.jobs_done >= most_jobs:
            logger.debug("Replacing an executor after %d jobs", member.jobs_done)
            member.retire(now)
        elif most_memory and (used := member.host.megabytes()) > most_memory:
            logger.info("Replacing an executor that has grown to %d MB", used)
            member.retire(now)

    def _spawn(self, now: float) -> bool:
        link = Link()
        try:
            host = self._start_host(link.far_ends)
        except OSError as error:
            link.close()
            self._note_false_start(str(error), now)
            return False
        self.members.append(Member(link, host, self._settings, self._entries))
        return True

    def _bury(self, member: Member, now: float) -> Finished:
        self._has_worked = self._has_worked or any(other.is_ready for other in self.members)
        self.members.remove(member)
        lost, how = member.end(now)
        if not member.is_retiring:
            if member.is_ready:
                logger.warning("An executor %s; starting another", how)
            else:
                self._note_false_start(f"it {how}", now)
        return lost

    def _note_false_start(self, why: str, now: float) -> None:
        if not self._has_worked and "signal" not in why:
            raise ConfigurationError(f"an executor could not start: {why}")
        logger.error("An executor could not start: %s", why)
        self._spawn_at = now + RESPAWN_PAUSE
