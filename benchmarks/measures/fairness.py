"""Fair keys: how soon a small tenant is served, how true the shares are, and what turns cost."""

import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle

from benchmarks.contenders.queuety import Queuety
from benchmarks.contenders.queuety_jobs import NoOp
from benchmarks.measures.throughput import drain_rate, fill_and_drain
from benchmarks.stamps import payloads
from benchmarks.tally import Tally
from benchmarks.trial import MILLISECONDS, PERCENT, Sample, Trial

BACKLOG = 1_000_000
LATECOMERS = 5
WEIGHTS = (1, 2, 3, 4)
STARTS = 1_000
FEW_KEYS, MANY_KEYS = 10, 100_000


def wait_behind_backlog(trial: Trial[Queuety]) -> Iterator[Sample]:
    """The longest of several waits, each from just before the dispatch call to the job's start."""
    backlog, late = trial.scaled(BACKLOG), trial.repeats * LATECOMERS
    with trial.empty_queue() as queue, Tally(late + backlog) as tally:
        texts = payloads(late + backlog)
        late_texts = [next(texts) for _ in range(late)]
        queue.app.batch(queue.app.pending(NoOp(text)).fair_key("large") for text in texts)
        waits = []
        with queue.workers_for("throughput", tally) as workers:
            workers.wait_for_jobs(until=backlog // 100)  # so that they are claiming ahead in full
            for slot, text in enumerate(late_texts):
                sent_at = time.monotonic()
                queue.app.dispatch(NoOp(text), fair_key=f"small {slot}").result(timeout=60)
                waits.append(tally.times[slot] - sent_at)
    for start in range(0, late, LATECOMERS):
        longest = 1000 * max(waits[start : start + LATECOMERS])
        yield Sample("wait behind a million jobs of another key", longest, MILLISECONDS)


def shares(trial: Trial[Queuety]) -> Iterator[Sample]:
    """Each key has enough jobs to take every start, and they are dispatched key after key."""
    starts = trial.scaled(STARTS)
    jobs = starts * len(WEIGHTS)
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue, Tally(jobs) as tally:
            queue.app.batch(
                queue.app.pending(NoOp(text)).fair_key(slot // starts, WEIGHTS[slot // starts])
                for slot, text in enumerate(payloads(jobs))
            )
            with queue.workers_for("throughput", tally) as workers:
                workers.wait_for_jobs()
            first = sorted(range(jobs), key=tally.times.__getitem__)[:starts]
        started = Counter(slot // starts for slot in first)
        due = [starts * weight / sum(WEIGHTS) for weight in WEIGHTS]
        worst = max(abs(started[key] / share - 1) for key, share in enumerate(due))
        yield Sample("worst error in a key's share of 1,000 starts", 100 * worst, PERCENT)


def drain(trial: Trial[Queuety]) -> Iterator[Sample]:
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue:
            usual = fill_and_drain(queue, trial.drain_jobs)
        for name, keys in ((FEW_KEYS, FEW_KEYS), (MANY_KEYS, trial.scaled(MANY_KEYS))):
            jobs = max(trial.drain_jobs, keys)
            with trial.empty_queue() as queue:
                queue.app.batch(
                    queue.app.pending(NoOp(text)).fair_key(key)
                    for text, key in zip(payloads(jobs), cycle(range(keys)))
                )
                share = 100 * drain_rate(queue, jobs) / usual
            yield Sample(f"drain with {name:,} fair keys, share of usual", share, PERCENT)
