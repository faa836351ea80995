"""How much memory the container, or else the host, has left."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import psutil

RESERVE_SHARE = 0.1
MOST_RESERVE_MB = 512

_CGROUP_ROOT = Path("/sys/fs/cgroup")
_CGROUP_FILES = (
    ("", "memory.max", "memory.current", "inactive_file"),
    ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)


class Memory:
    def __init__(self) -> None:
        self._checked_at = -1.0
        self._spare = 0.0

    def spare_megabytes(self, now: float) -> float:
        """What is free beyond the reserve. Below zero, memory is short."""
        if now - self._checked_at > 0.25:
            host = psutil.virtual_memory()
            pools = [(host.total, host.available), *_cgroup_pools()]
            self._checked_at = now
            self._spare = min(_spare(total / 2**20, free / 2**20) for total, free in pools)
        return self._spare


def _spare(total: float, free: float) -> float:
    return free - min(total * RESERVE_SHARE, MOST_RESERVE_MB)


def _cgroup_pools() -> list[tuple[int, int]]:
    """Size and free bytes of each limit. File cache that can be dropped counts as free."""
    pools = []
    for folder, limit_file, usage_file, cache_field in _CGROUP_FILES:
        with suppress(OSError, ValueError):  # no such cgroup, or its limit is "max"
            group = _CGROUP_ROOT / folder
            limit, usage = (int((group / name).read_text()) for name in (limit_file, usage_file))
            stats = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
            pools.append((limit, limit - usage + int(stats.get(cache_field, 0))))
    return pools
