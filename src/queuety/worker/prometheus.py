"""The metrics and probes that a worker or the exporter serves."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any

from queuety.errors import DatabaseError
from queuety.jobs.attempts import HOOK_OWNER, Ending
from queuety.jobs.records import JobStatus
from queuety.store.queries import counts
from queuety.support.extras import require
from queuety.worker.endpoints import probe, serving

if TYPE_CHECKING:
    import prometheus_client.core as prometheus
    from prometheus_client import make_wsgi_app

    from queuety.core import Core
    from queuety.events.listeners import JobEvent
    from queuety.worker.pool.pending_writes import Finished
    from queuety.worker.supervisor.main_loop import Supervisor
else:
    make_wsgi_app = require("prometheus_client", "prometheus").make_wsgi_app
    prometheus = require("prometheus_client.core", "prometheus")

BUCKETS = (0.001, 0.005, 0.025, 0.1, 0.5, 1, 2.5, 5, 15, 60, 300, 1800)

_OUTCOMES = {
    Ending.COMPLETED: "completed",
    Ending.SKIPPED: "skipped",
    Ending.FAILED: "failed",
    Ending.GAVE_UP: "failed",
    Ending.INTERRUPTED: "interrupted",
    Ending.DEFERRED: "deferred",
}
# Finished jobs are too many to count so often.
_COUNTED = JobStatus.PENDING, JobStatus.PROCESSING, JobStatus.BURIED


@contextmanager
def serving_worker(core: Core, supervisor: Supervisor, host: str, port: int) -> Iterator[None]:
    """Serve the database's metrics, this worker's own, and its probes."""
    registry = _database_metrics(core)
    attempts = _Attempts(registry)
    supervisor.observers.append(attempts.observe)
    routes = {
        "/metrics": make_wsgi_app(registry),
        "/live": probe(supervisor.is_responsive, "the supervisor is stuck"),
        "/ready": probe(supervisor.is_ready, "this worker is starting or stopping"),
        "/health": probe(
            supervisor.heartbeat.is_fresh, "the database has not heard from this worker lately"
        ),
    }
    with serving(routes, host, port), core.listeners.added("buried", attempts.count_burial):
        yield


def serving_database(core: Core, host: str, port: int) -> AbstractContextManager[None]:
    """Serve the database's metrics alone."""
    metrics = make_wsgi_app(_database_metrics(core))
    return serving({"/metrics": metrics, "/live": probe(lambda: True)}, host, port)


def _database_metrics(core: Core) -> prometheus.CollectorRegistry:
    registry = prometheus.CollectorRegistry()
    registry.register(_Queues(core))
    return registry


class _Attempts:
    """What this worker has done."""

    def __init__(self, registry: prometheus.CollectorRegistry) -> None:
        labels = ["queue", "handler"]
        options: dict[str, Any] = {"namespace": "queuety", "registry": registry}
        self._outcomes = prometheus.Counter(
            "attempts", "Attempts that have ended.", [*labels, "outcome"], **options
        )
        self._durations = prometheus.Histogram(
            "attempt_duration_seconds", "How long attempts ran.", labels, buckets=BUCKETS, **options
        )
        self._waits = prometheus.Histogram(
            "wait_seconds", "From due to claimed.", ["queue"], buckets=BUCKETS, **options
        )
        self._burials = prometheus.Counter("buried", "Jobs that were buried.", labels, **options)

    def count_burial(self, event: JobEvent) -> None:
        self._burials.labels(event.queue, event.handler).inc()

    def observe(self, finished: Finished) -> None:
        for job, outcome in finished:
            if job.owner != HOOK_OWNER and (word := _OUTCOMES.get(outcome.ending)):
                self._outcomes.labels(job.queue, job.handler, word).inc()
                self._durations.labels(job.queue, job.handler).observe(outcome.seconds)
                self._waits.labels(job.queue).observe(job.waited)


class _Queues:
    """What the database holds, read at each scrape. Every worker reports the same."""

    def __init__(self, core: Core) -> None:
        self._store = core.store

    def collect(self) -> Iterator[prometheus.Metric]:
        gauge = prometheus.GaugeMetricFamily
        jobs = gauge("queuety_jobs", "Jobs in the database.", labels=["queue", "status"])
        due = gauge("queuety_due_jobs", "Jobs that wait only for a worker.", labels=["queue"])
        due_age = gauge("queuety_oldest_due_seconds", "The longest such wait.", labels=["queue"])
        held = gauge(
            "queuety_held_jobs",
            "Due jobs that wait for a limit, a hold, their turn in a sequence or their chunk.",
            labels=["queue"],
        )
        held_age = gauge("queuety_oldest_held_seconds", "The longest such wait.", labels=["queue"])
        paused = gauge("queuety_queue_paused", "Whether the queue is paused.", labels=["queue"])
        try:
            queues, held_in = self._store.queues(_COUNTED, None), self._store.read(counts.held)
            is_up = True
        except DatabaseError:
            queues, held_in, is_up = [], {}, False
        for queue in queues:
            for status in _COUNTED:
                jobs.add_metric([queue.name, status.value], queue.counts[status])
            due.add_metric([queue.name], queue.due)
            due_age.add_metric([queue.name], queue.oldest_due_seconds or 0)
            number, seconds = held_in.get(queue.name, (0, 0))
            held.add_metric([queue.name], number)
            held_age.add_metric([queue.name], seconds)
            paused.add_metric([queue.name], queue.paused)
        yield from (jobs, due, due_age, held, held_age, paused)
        yield gauge("queuety_database_up", "Whether it answered.", is_up)
