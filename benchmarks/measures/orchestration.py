"""Workflows and tracked batches: runs of many steps, and fan-outs of many items."""

import time
from collections.abc import Callable, Iterator

from benchmarks.contenders.base import Contender
from benchmarks.contenders.queuety import Queuety
from benchmarks.contenders.queuety_jobs import NoOp
from benchmarks.contenders.queuety_steps import advance, visit
from benchmarks.stamps import STEPS_A_RUN, payloads
from benchmarks.tally import STALL_SECONDS, BenchmarkError, Tally
from benchmarks.trial import PERCENT, Sample, Trial

RUNS = 1_000
NARROW, WIDE = 10_000, 100_000
WARM_UP_ITEMS = 2_000
POLL_SECONDS = 0.01

# Dispatches that many items, and gives a way to ask for its status.
FanOut = Callable[[Queuety, int], Callable[[], str]]


def ten_step_runs(trial: Trial[Contender]) -> Iterator[Sample]:
    runs = trial.scaled(RUNS)
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue, Tally(runs * STEPS_A_RUN) as tally:
            _start_runs(queue, range(0, tally.jobs, STEPS_A_RUN))
            with queue.workers_for("throughput", tally) as workers:
                workers.wait_for_jobs()
            yield Sample("ten-step runs", tally.rate() / STEPS_A_RUN, "runs/s")


def for_each(trial: Trial[Queuety]) -> Iterator[Sample]:
    def dispatch(queue: Queuety, items: int) -> Callable[[], str]:
        # The items are in the state, so copying it for each would show as the square of its size.
        workflow = queue.app.workflow("wide").for_each("slots", visit, "visited")
        workflow.dispatch({"slots": list(range(items))})
        return lambda: queue.app.workflows(limit=1)[0].status

    return _narrow_and_wide(trial, "for_each", dispatch)


def tracked_batch(trial: Trial[Queuety]) -> Iterator[Sample]:
    def dispatch(queue: Queuety, items: int) -> Callable[[], str]:
        batch = queue.app.create_batch(map(NoOp, payloads(items))).dispatch()
        return lambda: batch.status().status

    return _narrow_and_wide(trial, "tracked batch", dispatch)


def _start_runs(queue: Contender, first_slots: range) -> None:
    if not isinstance(queue, Queuety):
        queue.dispatch_each(map(str, first_slots))
        return
    workflow = queue.app.workflow("steps")
    for _ in range(STEPS_A_RUN):
        workflow.then(advance)
    for slot in first_slots:
        workflow.dispatch({"slot": slot})


def _narrow_and_wide(trial: Trial[Queuety], name: str, dispatch: FanOut) -> Iterator[Sample]:
    for _ in range(trial.repeats):
        narrow, wide = (_rate(trial, dispatch, trial.scaled(items)) for items in (NARROW, WIDE))
        yield Sample(f"{name} of 10,000", narrow)
        yield Sample(f"{name} of 100,000", wide)
        yield Sample(f"{name}, cost an item, 100,000 against 10,000", 100 * narrow / wide, PERCENT)


def _rate(trial: Trial[Queuety], dispatch: FanOut, items: int) -> float:
    """Items a second, from the dispatch to the join, with workers that are already up."""
    with (
        trial.empty_queue() as queue,
        Tally(items) as tally,
        queue.workers_for("throughput", tally) as workers,
    ):
        workers.wait_until_quiet()
        # What executors load on first use would weigh on the narrow figure, and flatter the wide.
        _seconds(queue, dispatch, min(items, WARM_UP_ITEMS))
        workers.wait_until_quiet()
        tally.clear()
        seconds = _seconds(queue, dispatch, items)
        if tally.done < items:
            raise BenchmarkError(f"only {tally.done:,} of {items:,} items ran")
        return items / seconds


def _seconds(queue: Queuety, dispatch: FanOut, items: int) -> float:
    started = time.perf_counter()
    status = dispatch(queue, items)
    while status() == "running" and time.perf_counter() - started < 10 * STALL_SECONDS:
        time.sleep(POLL_SECONDS)
    seconds = time.perf_counter() - started
    if status() != "completed":
        raise BenchmarkError(f"the fan-out is {status()}")
    return seconds
