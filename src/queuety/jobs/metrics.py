"""Sums of attempts that stay small however many there are, and can be added together."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from math import ceil, log2

import msgspec

BUCKETS_PER_DOUBLING = 8  # so the middle of a bucket is within 5% of all that is in it
_SHORTEST = 1e-6


class AttemptStats(msgspec.Struct):
    completed: int = 0
    failed: int = 0
    seconds: float = 0.0
    slowest: float = 0.0
    waited: float = 0.0
    durations: dict[int, int] = {}  # bucket to number of attempts

    @property
    def count(self) -> int:
        return self.completed + self.failed

    def add_attempts(self, seconds: Sequence[float], waited: float, *, failed: bool) -> None:
        ordered = sorted(seconds)
        self.failed += len(ordered) if failed else 0
        self.completed += 0 if failed else len(ordered)
        self.seconds += sum(ordered)
        self.slowest = max(self.slowest, ordered[-1])
        self.waited += max(waited, 0)
        start = 0
        while start < len(ordered):  # one step a bucket, not one an attempt
            bucket = ceil(log2(max(ordered[start], _SHORTEST)) * BUCKETS_PER_DOUBLING)
            end = bisect_right(ordered, _upper_edge(bucket), start + 1)
            self.durations[bucket] = self.durations.get(bucket, 0) + end - start
            start = end

    def add(self, other: AttemptStats) -> None:
        self.completed += other.completed
        self.failed += other.failed
        self.seconds += other.seconds
        self.slowest = max(self.slowest, other.slowest)
        self.waited += other.waited
        for bucket, number in other.durations.items():
            self.durations[bucket] = self.durations.get(bucket, 0) + number

    def percentile(self, percent: int) -> float:
        rank = ceil(self.count * percent / 100)
        for bucket, number in sorted(self.durations.items()):
            rank -= number
            if rank <= 0:
                return min(_upper_edge(bucket - 0.5), self.slowest)
        return self.slowest


def _upper_edge(bucket: float) -> float:
    return float(2 ** (bucket / BUCKETS_PER_DOUBLING))
