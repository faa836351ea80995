"""How much memory the container, or else the host, has left."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from pathlib import Path

import psutil

RESERVE_SHARE = 0.1
MOST_RESERVE_MB = 512
CHECK_EVERY = 0.25

CGROUP_ROOT = Path("/sys/fs/cgroup")
OWN_CGROUPS = Path("/proc/self/cgroup")
# By controller, which version 2 does not name: the limit, the usage, and the cache within that.
_CGROUP_FILES = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}

logger = logging.getLogger("queuety.worker")


class Memory:
    def __init__(self) -> None:
        self._cgroups = list(_cgroups_above_us())
        self._checked_at = -inf
        self._warned_at = -inf
        self._spare = 0.0

    def spare_megabytes(self, now: float) -> float:
        """What is free beyond the reserve. Below zero, memory is short."""
        if now - self._checked_at > CHECK_EVERY:
            host = psutil.virtual_memory()
            pools = [(host.total, host.available), *self._limited_pools(host.total)]
            self._checked_at = now
            self._spare = min(_spare(total / 2**20, free / 2**20) for total, free in pools)
            if self._spare < 0 and now - self._warned_at > 60:
                self._warned_at = now
                logger.warning("Memory is short, so this worker runs one job at a time")
        return self._spare

    def _limited_pools(self, host_total: int) -> Iterator[tuple[int, int]]:
        """Size and free bytes of each limit. File cache that can be dropped counts as free."""
        for folder, controller in self._cgroups:
            limit_file, usage_file, cache_field = _CGROUP_FILES[controller]
            with suppress(OSError, ValueError):  # no such cgroup, or its limit is "max"
                if (limit := int((folder / limit_file).read_text())) < host_total:
                    usage = int((folder / usage_file).read_text())
                    stats = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                    yield limit, limit - usage + int(stats.get(cache_field, 0))


def _spare(total: float, free: float) -> float:
    return free - min(total * RESERVE_SHARE, MOST_RESERVE_MB)


def _cgroups_above_us() -> Iterator[tuple[Path, str]]:
    """Ours and its ancestors: the limit may be on a container, a systemd unit or a slice."""
    with suppress(OSError):  # not Linux
        for line in OWN_CGROUPS.read_text().splitlines():
            _, controller, path = line.split(":", 2)
            own = Path(path.lstrip("/"))
            for group in (own, *own.parents) if controller in _CGROUP_FILES else ():
                yield CGROUP_ROOT / controller / group, controller
