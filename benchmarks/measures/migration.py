"""How long a dispatch waits while a busy table of a million jobs gets a column and an index."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial

import queuety
from benchmarks.contenders.queuety import Queuety
from benchmarks.contenders.queuety_jobs import Bystander
from benchmarks.measures.history import fill_with_completed
from benchmarks.stamps import payloads
from benchmarks.tally import Tally
from benchmarks.trial import MILLISECONDS, Sample, Trial
from harness.databases import connect
from harness.migrations import with_example_migration

ROWS = 1_000_000
BETWEEN_DISPATCHES = 0.002
OPEN_SECONDS = 2


def stall(trial: Trial[Queuety]) -> Iterator[Sample]:
    """The table is built once, and each migration adds to it. A worker runs what is dispatched."""
    with trial.empty_queue() as queue, Tally(1) as tally, ExitStack() as releases:
        fill_with_completed(queue, trial.scaled(ROWS))
        with queue.workers_for("latency", tally) as workers:
            queue.dispatch_each(payloads(1))
            workers.wait_for_jobs()
            for repeat in range(trial.repeats):
                longest, _ = _longest_dispatch(queue, partial(time.sleep, 1))
                yield Sample("longest dispatch with no migration", longest, MILLISECONDS)

                releases.enter_context(with_example_migration(f"free{repeat}"))
                longest, taken = _longest_dispatch(queue, partial(_migrate, queue.url))
                yield Sample("longest dispatch during a migration", longest, MILLISECONDS)
                yield Sample("migration of a million jobs", taken, MILLISECONDS)

                if trial.store.kind != "sqlite":  # where the transaction itself would stop writers
                    releases.enter_context(with_example_migration(f"held{repeat}"))
                    longest, _ = _longest_dispatch(queue, partial(_migrate_held_up, queue))
                    figure = "longest dispatch, migration behind an open transaction"
                    yield Sample(figure, longest, MILLISECONDS)
            tally.clear()
            queue.dispatch_each(payloads(1))
            workers.wait_for_jobs()


def _longest_dispatch(queue: Queuety, action: Callable[[], None]) -> tuple[float, float]:
    """Dispatch until the action ends. Gives the slowest call and the action's time, in ms."""
    job, longest = Bystander(next(payloads(1))), 0.0
    with ThreadPoolExecutor(1) as thread:
        began = time.perf_counter()
        running = thread.submit(action)
        while not running.done():
            start = time.perf_counter()
            queue.app.dispatch(job)
            longest = max(longest, time.perf_counter() - start)
            time.sleep(BETWEEN_DISPATCHES)
        running.result()
    return 1000 * longest, 1000 * (time.perf_counter() - began)


def _migrate(url: str) -> None:
    with queuety.Queuety(url) as app:
        app.migrate()


def _migrate_held_up(queue: Queuety) -> None:
    with closing(connect(queue.url)) as caller:
        queue.app.dispatch(Bystander("uncommitted"), connection=caller)
        commit = threading.Timer(OPEN_SECONDS, caller.commit)
        commit.start()
        try:
            _migrate(queue.url)
        finally:
            commit.join()
