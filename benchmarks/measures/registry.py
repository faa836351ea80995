import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from benchmarks.contenders.registry import BASELINE, CLASSES
from benchmarks.results import NO_DATABASE
from benchmarks.stores import FAR, LOCAL
from benchmarks.trial import Sample, Trial

EVERYONE = tuple(name for name in CLASSES if name not in ("dbos", BASELINE))  # DBOS runs workflows.
ANYWHERE = (*LOCAL, *FAR)
POSTGRESQL = ("postgresql",)


@dataclass(frozen=True)
class Measure:
    function: str  # Named, not imported, so that the peers can be measured without Queuety.
    contenders: tuple[str, ...] = ("queuety",)
    databases: tuple[str, ...] = LOCAL
    quick_scale: float = 1

    def run(self, trial: Trial[Any]) -> Iterator[Sample]:
        yield from pkgutil.resolve_name(f"benchmarks.measures.{self.function}")(trial)


# The large tables come last, so that a server tidying up after one slows no peer.
MEASURES = {
    "import": Measure("import_time:import_time", EVERYONE, databases=(NO_DATABASE,)),
    "distance": Measure("dispatch:distance", databases=ANYWHERE),
    "drain": Measure("throughput:drain", EVERYONE, ANYWHERE),
    "dispatch": Measure("throughput:dispatch", EVERYONE, ANYWHERE),
    "batch": Measure("throughput:batch", ("queuety", "pgqueuer", "procrastinate")),
    "pickup": Measure("latency:pickup", EVERYONE),
    "concurrent-dispatch": Measure("dispatch:concurrent", ("queuety", "pgqueuer"), ANYWHERE),
    "unique-dispatch": Measure("dispatch:unique", databases=ANYWHERE),
    "sleep": Measure("sleepers:plain", ("queuety", "huey", "pgqueuer", "procrastinate"), ANYWHERE),
    "sleep-groups": Measure("sleepers:groups", ("queuety", "pgqueuer"), ANYWHERE),
    "sleep-lock": Measure("sleepers:lock", databases=ANYWHERE),
    "sleep-asked-lock": Measure("sleepers:asked_lock", databases=ANYWHERE),
    "sleep-rate-limit": Measure("sleepers:rate_limit", databases=ANYWHERE),
    "sleep-single-try": Measure("sleepers:single_try", databases=ANYWHERE),
    "async": Measure("job_shapes:async_sleep"),
    "function": Measure("job_shapes:function"),
    "tags": Measure("tags:cost"),
    "single-try": Measure("job_shapes:single_try"),
    "rate-limit": Measure("job_shapes:rate_limit"),
    "lock": Measure("job_shapes:lock"),
    "chain": Measure("job_shapes:chain"),
    "sequence": Measure("job_shapes:sequence"),
    "work": Measure("job_shapes:work"),
    "workflows": Measure("orchestration:ten_step_runs", ("queuety", "dbos")),
    "durable": Measure("durable:ten_step_runs", ("queuety", "dbos"), ANYWHERE, quick_scale=0.5),
    "durable-long": Measure("durable:long_run"),
    "durable-waiting": Measure("durable:waiting_runs", quick_scale=0.05),
    "for-each": Measure("orchestration:for_each", quick_scale=0.3),
    "tracked-batch": Measure("orchestration:tracked_batch", quick_scale=0.3),
    "streams": Measure("streams:delay", databases=ANYWHERE),
    "supervisors": Measure("supervisors:supervisors"),
    "limits-cost": Measure("limits:cost_to_unlimited_jobs"),
    "full-group": Measure("limits:full_group"),
    "full-window": Measure("limits:full_window"),
    "fair-shares": Measure("fairness:shares"),
    "fair-drain": Measure("fairness:drain", databases=ANYWHERE, quick_scale=0.3),
    "many-queues": Measure("breadth:many_queues"),
    "schedules": Measure("breadth:schedules"),
    "snapshot-cpu": Measure("old_snapshot:server_cpu", databases=POSTGRESQL),
    "old-snapshot": Measure("old_snapshot:old_snapshot", databases=POSTGRESQL, quick_scale=0.3),
    "dashboard-open": Measure("dashboard:cost_to_workers", quick_scale=0.3),
    "dashboard-growth": Measure("dashboard:growth", quick_scale=0.05),
    "delayed": Measure("large_tables:delayed", quick_scale=0.2),
    "waiting": Measure("large_tables:waiting", quick_scale=0.05),
    "million": Measure("large_tables:backlog_to_completed", quick_scale=0.1),
    "cancel-by-tag": Measure("tags:cancel"),
    "find": Measure("tags:find"),
    "fair-wait": Measure("fairness:wait_behind_backlog", quick_scale=0.1),
    "migration": Measure("migration:stall", quick_scale=0.1),
    "just-completed": Measure("history:just_completed", databases=POSTGRESQL, quick_scale=0.5),
    "ten-million": Measure("history:ten_million", quick_scale=0.1),
}
