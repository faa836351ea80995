import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from benchmarks.contenders.registry import CLASSES
from benchmarks.trial import Sample, Trial

EVERYONE = tuple(name for name in CLASSES if name != "dbos")  # It runs only workflows here.


@dataclass(frozen=True)
class Measure:
    function: str  # Named, not imported, so that the peers can be measured without Queuety.
    contenders: tuple[str, ...] = ("queuety",)
    uses_database: bool = True

    def run(self, trial: Trial[Any]) -> Iterator[Sample]:
        yield from pkgutil.resolve_name(f"benchmarks.measures.{self.function}")(trial)


# The large tables come last, so that a server tidying up after one slows no peer.
MEASURES = {
    "import": Measure("import_time:import_time", EVERYONE, uses_database=False),
    "drain": Measure("throughput:drain", EVERYONE),
    "dispatch": Measure("throughput:dispatch", EVERYONE),
    "batch": Measure("throughput:batch", ("queuety", "pgqueuer", "procrastinate")),
    "pickup": Measure("latency:pickup", EVERYONE),
    "async": Measure("job_shapes:async_sleep"),
    "single-try": Measure("job_shapes:single_try"),
    "rate-limit": Measure("job_shapes:rate_limit"),
    "lock": Measure("job_shapes:lock"),
    "chain": Measure("job_shapes:chain"),
    "work": Measure("job_shapes:work"),
    "workflows": Measure("orchestration:ten_step_runs", ("queuety", "dbos")),
    "for-each": Measure("orchestration:for_each"),
    "tracked-batch": Measure("orchestration:tracked_batch"),
    "supervisors": Measure("supervisors:supervisors"),
    "limits-cost": Measure("limits:cost_to_unlimited_jobs"),
    "full-group": Measure("limits:full_group"),
    "full-window": Measure("limits:full_window"),
    "old-snapshot": Measure("old_snapshot:old_snapshot"),
    "dashboard-open": Measure("dashboard:cost_to_workers"),
    "dashboard-growth": Measure("dashboard:growth"),
    "delayed": Measure("large_tables:delayed"),
    "waiting": Measure("large_tables:waiting"),
    "million": Measure("large_tables:backlog_to_completed"),
}
