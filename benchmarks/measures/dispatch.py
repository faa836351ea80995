"""Dispatches that could cost more round trips or commits than they need."""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from benchmarks.contenders.base import Contender
from benchmarks.contenders.queuety import Queuety
from benchmarks.contenders.queuety_jobs import NoOp
from benchmarks.measures.throughput import expect_pending
from benchmarks.stamps import payloads
from benchmarks.trial import MILLISECONDS, TIMES, Sample, Trial
from harness.databases import connect

TASKS = 100
SECONDS = 1.5
ROUNDS = 100


def concurrent(trial: Trial[Contender]) -> Iterator[Sample]:
    """Each task dispatches one job after another, as a web server's requests would."""
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue:
            warm_up = queue.dispatch_from_tasks(TASKS, 0.2)  # This opens the connections.
            start = time.perf_counter()
            jobs = queue.dispatch_from_tasks(TASKS, SECONDS * trial.scale)
            rate = jobs / (time.perf_counter() - start)
            expect_pending(queue, warm_up + jobs)
        yield Sample(f"dispatch from {TASKS} tasks at once", rate)


def unique(trial: Trial[Queuety]) -> Iterator[Sample]:
    rounds = trial.scaled(ROUNDS)
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue:
            pairs = [
                [_ms(partial(queue.app.dispatch, NoOp(text), unique=on)) for on in (False, True)]
                for text in payloads(rounds)
            ]
            expect_pending(queue, 2 * rounds)
        plain, keyed = map(statistics.median, zip(*pairs, strict=True))
        yield Sample("one plain dispatch", plain, MILLISECONDS)
        yield Sample("one unique dispatch", keyed, MILLISECONDS)
        yield Sample("unique dispatch, time against a plain one", keyed / plain, TIMES)


def distance(trial: Trial[Queuety]) -> Iterator[Sample]:
    """What the database itself takes, through its driver alone."""
    with trial.store.empty() as url, closing(connect(url)) as connection:
        cursor = connection.cursor()
        if trial.store.kind == "sqlite":
            cursor.execute("PRAGMA journal_mode = WAL")
        cursor.execute("CREATE TABLE probe (n INTEGER)")
        for _ in range(trial.repeats):
            reads, commits = [], []
            for _ in range(ROUNDS):
                cursor.execute("INSERT INTO probe VALUES (1)")
                reads.append(_ms(partial(cursor.execute, "SELECT 1")))
                commits.append(_ms(connection.commit))
            yield Sample("bare round trip", statistics.median(reads), MILLISECONDS)
            yield Sample("bare commit", statistics.median(commits), MILLISECONDS)


def _ms(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)
