"""A worker's `/metrics` and `/health`, which `queuety work --metrics-port` serves."""

from __future__ import annotations

import logging
import socket
import threading
from collections.abc import Iterable, Iterator
from socketserver import ThreadingMixIn
from typing import TYPE_CHECKING, Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer
from wsgiref.types import StartResponse, WSGIEnvironment

from queuety import ConfigurationError, DatabaseError, Queuety
from queuety.extras import require
from queuety.jobs.attempts import HOOK_OWNER, Ending

if TYPE_CHECKING:
    import prometheus_client.core as prometheus
    from prometheus_client import make_wsgi_app

    from queuety.worker.entries import Finished
    from queuety.worker.supervisor import Supervisor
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
_COUNTED = ("pending", "processing", "buried")  # finished jobs are too many to count so often
_WELL = "200 OK", "ok"
_UNWELL = "503 Service Unavailable", "the database has not heard from this worker lately"

logger = logging.getLogger("queuety.worker")


def serve(app: Queuety, supervisor: Supervisor, host: str, port: int) -> None:
    """Serve from a thread, for as long as the process lives."""
    registry = prometheus.CollectorRegistry()
    registry.register(_Queues(app))
    supervisor.observers.append(_Attempts(app, registry).observe)
    metrics = make_wsgi_app(registry)

    def respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == "/metrics":
            body: Iterable[bytes] = metrics(environ, start_response)
            return body
        status, text = "404 Not Found", "try /metrics or /health"
        if environ["PATH_INFO"] == "/health":
            status, text = _WELL if supervisor.heartbeat.is_fresh() else _UNWELL
        start_response(status, [("Content-Type", "text/plain; charset=utf-8")])
        return [f"{text}\n".encode()]

    try:
        server = _Server(host, port)
    except (OSError, OverflowError, UnicodeError) as error:
        raise ConfigurationError(f"cannot serve metrics on {host}, port {port}: {error}") from None
    server.set_app(respond)
    threading.Thread(target=server.serve_forever, name="queuety-metrics", daemon=True).start()
    place = f"[{host}]" if ":" in host else host
    logger.info("Metrics are at http://%s:%d/metrics", place, server.server_port)


class _Attempts:
    """What this worker has done."""

    def __init__(self, app: Queuety, registry: prometheus.CollectorRegistry) -> None:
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
        burials = prometheus.Counter("buried", "Jobs that were buried.", labels, **options)
        app.on("buried", lambda event: burials.labels(event.queue, event.handler).inc())

    def observe(self, finished: Finished) -> None:
        for job, outcome in finished:
            if job.owner != HOOK_OWNER and (word := _OUTCOMES.get(outcome.ending)):
                self._outcomes.labels(job.queue, job.handler, word).inc()
                self._durations.labels(job.queue, job.handler).observe(outcome.seconds)
                self._waits.labels(job.queue).observe(job.waited)


class _Queues:
    """What the database holds, read at each scrape. Every worker reports the same."""

    def __init__(self, app: Queuety) -> None:
        self._app = app

    def collect(self) -> Iterator[prometheus.Metric]:
        gauge = prometheus.GaugeMetricFamily
        jobs = gauge("queuety_jobs", "Jobs in the database.", labels=["queue", "status"])
        due = gauge("queuety_due_jobs", "Jobs that wait only for a worker.", labels=["queue"])
        ages = gauge("queuety_oldest_due_seconds", "The longest such wait.", labels=["queue"])
        try:
            queues, is_up = self._app.queues(statuses=_COUNTED), True
        except DatabaseError:
            queues, is_up = [], False
        for queue in queues:
            for status in _COUNTED:
                jobs.add_metric([queue.name, status], queue.counts[status])
            due.add_metric([queue.name], queue.due)
            ages.add_metric([queue.name], queue.oldest_due_seconds or 0)
        yield from (jobs, due, ages, gauge("queuety_database_up", "Whether it answered.", is_up))


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True

    def __init__(self, host: str, port: int) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _QuietHandler)

    def handle_error(self, request: object, client_address: object) -> None:
        logger.debug("A request for metrics broke off", exc_info=True)


class _QuietHandler(WSGIRequestHandler):
    timeout = 30

    def log_message(self, format: str, *args: Any) -> None:
        return None
