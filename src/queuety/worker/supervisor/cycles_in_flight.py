"""The cycles that the supervisor has asked for, and when a second may run beside the first.

Last attempts cannot be claimed ahead, so a slot stands empty for a cycle between two of them. A
second cycle spares it from first waiting for the one that is under way.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import inf

from queuety.jobs.attempts import Ending
from queuety.worker.pool.executor_handle import ExecutorHandle
from queuety.worker.pool.executor_pool import Room
from queuety.worker.pool.pending_writes import PendingWrites
from queuety.worker.supervisor.database_loop import DatabaseLoop
from queuety.worker.supervisor.requests import Reply, Request


class RequestInFlight:
    """What the supervisor must remember of a request that a database loop is working on."""

    def __init__(self, request: Request, room: Room, sent_at: float) -> None:
        self.worker_id = request.worker_id
        self.room = room
        self.sent_at = sent_at
        self.kept_errors = {o.id for o in request.writes.outcomes if o.keeps_error}
        self.puts_off_twin = any(
            o.ending is Ending.PARKED for o in request.writes.outcomes if o.delay
        )
        self.has_writes = bool(request.writes)
        self.is_claiming = request.capacity is not None
        self.settles_doubt = request.held is not None
        # Another cycle takes the free slots that are not in `room`. So they must not be those of
        # this one's uncommitted outcomes, nor be filled meanwhile by jobs that it claims ahead.
        self.allows_another = (
            (self.is_claiming or not self.has_writes)
            and not (room.ahead or self.settles_doubt)
            and request.writes.are_plain
            and not request.turns.are_in_use  # both would take the same turns
        )


class CyclesInFlight:
    def __init__(self, loops: Sequence[DatabaseLoop], settle_every: float) -> None:
        self.is_in_doubt = False  # a claim may have been committed without our hearing of it
        self._loops = loops
        self._settle_every = settle_every
        self._settle_again_at = inf
        self._in_flight: dict[DatabaseLoop, RequestInFlight] = {}

    def __bool__(self) -> bool:
        return bool(self._in_flight)

    @property
    def has_spare_loop(self) -> bool:
        return len(self._in_flight) < len(self._loops)

    @property
    def has_writes(self) -> bool:
        return any(each.has_writes for each in self._in_flight.values())

    @property
    def is_claiming(self) -> bool:
        return self.is_in_doubt or any(each.is_claiming for each in self._in_flight.values())

    @property
    def promised_slots(self) -> Counter[ExecutorHandle]:
        return Counter(slot for each in self._in_flight.values() for slot in each.room.slots)

    def must_settle(self, now: float) -> bool:
        """Whether the next cycle is to look for claims that we never heard of.

        A stalled commit may land at any time after its connection broke, so one look is too few.
        """
        return self.is_in_doubt or now >= self._settle_again_at

    def allow_another(self, writes: PendingWrites, now: float) -> bool:
        """Only plain completions are recorded side by side, since their order is of no account.

        A doubt is settled alone, or the other cycle's claims would pass for unheard ones.
        """
        return (
            len(self._in_flight) < len(self._loops)
            and not self.must_settle(now)
            and all(each.allows_another for each in self._in_flight.values())
            and bool(writes.outcomes)
            and writes.are_plain
        )

    def send(self, request: Request, room: Room, now: float) -> None:
        loop = next(loop for loop in self._loops if loop not in self._in_flight)
        self._in_flight[loop] = RequestInFlight(request, room, now)
        if request.held is not None:
            self._settle_again_at = now + self._settle_every
        loop.requests.put(request)

    def end(self, reply: Reply) -> RequestInFlight:
        ended = self._in_flight.pop(reply.loop)
        self.is_in_doubt = reply.is_in_doubt or (self.is_in_doubt and not ended.settles_doubt)
        return ended
