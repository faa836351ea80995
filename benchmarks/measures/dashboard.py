"""How the dashboard and `queuety status` grow with the table, and what watching costs a worker."""

import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import cycle
from subprocess import DEVNULL
from urllib.request import ProxyHandler, build_opener

from benchmarks import ROOT
from benchmarks.contenders.queuety import APP_MODULE, Queuety
from benchmarks.contenders.queuety_doomed_job import Doomed
from benchmarks.contenders.queuety_jobs import Bystander
from benchmarks.measures.throughput import drain_rate, fill_and_drain
from benchmarks.stamps import payloads
from benchmarks.trial import MILLISECONDS, PERCENT, TIMES, Sample, Trial
from harness.dashboard_process import running_dashboard
from queuety import JobStatus, PendingJob

SMALL_TABLE = 10_000
LARGE_TABLE = 1_000_000
VISITS = 9
REFRESH_SECONDS = 2  # the shortest pause of the dashboard's live.js
DRAINS_IN_ONE = 8  # so that a drain lasts for several refreshes
DAY = 86400

# Of every hundred jobs. The worker that fills the table leaves the queue "backlog" alone.
MIX: list[tuple[type[Bystander], str, Callable[[PendingJob], PendingJob]]] = [
    *[(Bystander, "default", lambda job: job)] * 40,
    *[(Bystander, "mail", lambda job: job)] * 18,
    *[(Doomed, "mail", lambda job: job)] * 2,
    *[(Bystander, "backlog", lambda job: job)] * 25,
    *[(Bystander, "default", lambda job: job.delay(DAY))] * 10,
    *[(Bystander, "mail", lambda job: job.rate_limit(1, DAY))] * 5,
]
PAGES = [
    *("/", "/?minutes=1440", "/jobs/1", "/buried", "/metrics", "/workers", "/limits"),
    *("/schedules", "/batches", "/batches/1", "/workflows", "/workflows/1"),
    *("/jobs", "/jobs?queue=backlog", "/jobs?queue=absent", "/jobs?handler=absent"),
    *(f"/jobs?status={status}" for status in JobStatus),
    *(f"/jobs?status={status}&handler=absent" for status in ("pending", "completed", "buried")),
]

_open = build_opener(ProxyHandler({})).open


def growth(trial: Trial[Queuety]) -> Iterator[Sample]:
    rows = max(trial.scaled(LARGE_TABLE), len(MIX))
    with trial.empty_queue() as small, trial.empty_queue() as large:
        _fill(small, min(rows, SMALL_TABLE))
        _fill(large, rows)
        with running_dashboard(small.url) as few, running_dashboard(large.url) as many:
            for _ in range(trial.repeats):
                pages = [_time_both(_fetch, few.url + path, many.url + path) for path in PAGES]
                worst = max(slow / quick for quick, slow in pages)
                yield Sample("worst page, a million rows against 10,000", worst, TIMES)
                slowest = max(slow for _, slow in pages) * 1000
                yield Sample("slowest page with a million rows", slowest, MILLISECONDS)
                quick, slow = _time_both(_status, small.url, large.url, visits=3)
                yield Sample("status, a million rows against 10,000", slow / quick, TIMES)


def cost_to_workers(trial: Trial[Queuety]) -> Iterator[Sample]:
    """The two drains run back to back, because the margin is narrow."""
    jobs = trial.drain_jobs * DRAINS_IN_ONE
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue:
            unwatched = fill_and_drain(queue, jobs)
        with trial.empty_queue() as queue:
            queue.dispatch_all(payloads(jobs))
            with running_dashboard(queue.url) as dashboard, _kept_open(dashboard.url):
                watched = drain_rate(queue, jobs)
        share = 100 * watched / unwatched
        yield Sample("drain with the dashboard open, share of usual", share, PERCENT)


def _fill(queue: Queuety, rows: int) -> None:
    app = queue.app
    app.batch(
        shape(app.pending(kind(text)).on_queue(name))
        for text, (kind, name, shape) in zip(payloads(rows), cycle(MIX))
    )
    app.create_batch(map(Bystander, payloads(10))).dispatch()
    app.workflow("waiting").wait_for_signal("never").dispatch({})
    app.add_schedule("daily", Bystander("daily"), every=DAY)
    _command(queue.url, "work", "--app", APP_MODULE, "--queue", "default,mail", "--burst")


def _time_both(
    visit: Callable[[str], None], small: str, large: str, visits: int = VISITS
) -> tuple[float, float]:
    """Median seconds for each, taken in turns so that a busy moment falls on both."""
    rounds = [[_seconds(partial(visit, each)) for each in (small, large)] for _ in range(visits)]
    quick, slow = map(statistics.median, zip(*rounds, strict=True))
    return quick, slow


def _seconds(call: Callable[[], None]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def _fetch(url: str) -> None:
    with _open(url) as response:
        response.read()


def _status(database_url: str) -> None:
    _command(database_url, "status")


def _command(database_url: str, *arguments: str) -> None:
    command = [sys.executable, "-m", "queuety", *arguments, "--database", database_url]
    subprocess.run(command, cwd=ROOT, check=True, stdout=DEVNULL, stderr=DEVNULL)


@contextmanager
def _kept_open(url: str) -> Iterator[None]:
    """Ask for the overview as an open page does. Drawing it is the work of the viewer's machine."""
    closed = threading.Event()

    def refresh() -> None:
        while not closed.wait(REFRESH_SECONDS):
            _fetch(url)

    _fetch(url)
    with ThreadPoolExecutor(1) as thread:
        refreshing = thread.submit(refresh)
        try:
            yield
        finally:
            closed.set()
        refreshing.result()
