"""Durable functions: many short runs, one long run, and many that wait."""

from collections.abc import Iterator
from contextlib import closing

from benchmarks.contenders.base import Contender
from benchmarks.contenders.queuety import Queuety
from benchmarks.contenders.queuety_durable import awaiting_approval, counting
from benchmarks.stamps import STEPS_A_RUN
from benchmarks.tally import STALL_SECONDS, BenchmarkError, Tally
from benchmarks.trial import PERCENT_OF_A_CORE, TIMES, Sample, Trial
from harness.databases import connect, run_sql

RUNS = 1_000
SHORT, LONG = 500, 5_000
WAITING = 100_000
RUNS_A_COMMIT = 500
IDLE_SECONDS = 5
TABLES = ("jobs", "workflow_runs", "workflow_events", "workflow_histories")


def ten_step_runs(trial: Trial[Contender]) -> Iterator[Sample]:
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue, Tally(trial.scaled(RUNS) * STEPS_A_RUN) as tally:
            first_slots = range(0, tally.jobs, STEPS_A_RUN)
            if isinstance(queue, Queuety):
                with queue.app.activate():
                    for slot in first_slots:
                        counting.dispatch(slot, STEPS_A_RUN)
            else:
                queue.dispatch_each(map(str, first_slots))
            with queue.workers_for("throughput", tally) as workers:
                workers.wait_for_jobs()
            yield Sample("ten-step durable runs", tally.rate() / STEPS_A_RUN, "runs/s")


def long_run(trial: Trial[Queuety]) -> Iterator[Sample]:
    steps = trial.scaled(SHORT)
    for _ in range(trial.repeats):
        short, long = _cost(trial, steps), _cost(trial, steps * LONG // SHORT)
        yield Sample("one durable run", steps * LONG / SHORT / long[0], "steps/s")
        yield Sample("durable run's time, 5,000 steps against 500", long[0] / short[0], TIMES)
        yield Sample("durable run's bytes, 5,000 steps against 500", long[1] / short[1], TIMES)


def waiting_runs(trial: Trial[Queuety]) -> Iterator[Sample]:
    with trial.empty_queue() as queue, Tally(trial.scaled(WAITING)) as tally:
        with queue.app.activate(), closing(connect(queue.url)) as connection:
            for slot in range(tally.jobs):
                awaiting_approval.pending(slot).using(connection).dispatch()
                if slot % RUNS_A_COMMIT == 0:
                    connection.commit()
            connection.commit()
        with queue.workers(tally, workers=1) as workers:
            workers.wait_for_jobs()
            workers.wait_until_quiet()
            for _ in range(trial.repeats):
                used = workers.cpu_percent(over_seconds=IDLE_SECONDS)
                yield Sample("idle CPU beside 100,000 waiting runs", used, PERCENT_OF_A_CORE)
        if queue.app.workflows("running", 1) or queue.app.workflows("failed", 1):
            raise BenchmarkError("not every run is waiting")


def _cost(trial: Trial[Queuety], steps: int) -> tuple[float, int]:
    """The seconds that a run takes on one executor, and the bytes of the values that it leaves."""
    with (
        trial.empty_queue() as queue,
        Tally(steps) as tally,
        queue.workers(tally, workers=1) as workers,
        queue.app.activate(),
    ):
        # What is loaded on first use would weigh on the short run, and flatter the long.
        counting.dispatch(0, 2).result(STALL_SECONDS)
        before = _stored_bytes(queue)
        tally.clear()
        handle = counting.dispatch(0, steps)
        workers.wait_for_jobs()
        handle.result(STALL_SECONDS)
        return steps / tally.rate(), _stored_bytes(queue) - before


def _stored_bytes(queue: Queuety) -> int:
    rows = (row for name in TABLES for row in run_sql(queue.url, f"SELECT * FROM queuety_{name}"))
    values = (value for row in rows for value in row if value is not None)
    return sum(len(value) if isinstance(value, str) else 8 for value in values)
