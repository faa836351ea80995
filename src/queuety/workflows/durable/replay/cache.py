"""The parked functions that this process keeps, so that a turn need not replay from the top.

A replay follows from its history alone. So one that is kept is never wrong, only behind, whatever
became of the turn that left it here.
"""

from __future__ import annotations

import atexit
from collections import OrderedDict
from threading import Lock

from queuety.workflows.durable.replay.replay import Replay
from queuety.workflows.durable.turns import Turn

MOST_RUNS = 2_000
MOST_BYTES = 16_000_000  # of their histories


class ReplayCache:
    def __init__(self) -> None:
        self._replays: OrderedDict[tuple[int, int], Replay] = OrderedDict()
        self._size = 0
        self._lock = Lock()

    def take(self, turn: Turn) -> Replay | None:
        """It is the caller's alone until it is put back."""
        with self._lock:
            replay = self._replays.pop((turn.workflow, turn.epoch), None)
            self._size -= replay.size if replay else 0
            return replay

    def put(self, turn: Turn, replay: Replay) -> None:
        """The newest is kept whatever its size, or a long run would replay at every step."""
        evicted = [twin] if (twin := self.take(turn)) else []
        with self._lock:
            while self._replays and (
                len(self._replays) >= MOST_RUNS or self._size + replay.size > MOST_BYTES
            ):
                evicted.append(self._replays.popitem(last=False)[1])
                self._size -= evicted[-1].size
            self._replays[turn.workflow, turn.epoch] = replay
            self._size += replay.size
        for each in evicted:
            each.tasks.close()

    def clear(self) -> None:
        with self._lock:
            evicted, self._replays, self._size = self._replays, OrderedDict(), 0
        for each in evicted.values():
            each.tasks.close()


replays = ReplayCache()
atexit.register(replays.clear)  # left to the collector, an await in a `finally` prints an error
