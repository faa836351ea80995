"""Jobs that ask more of the queue than a no-op does, so that the no-op figure misleads nobody."""

from collections.abc import Callable, Iterator

from benchmarks.contenders.queuety import Queuety
from benchmarks.contenders.queuety_jobs import SLEEP_SECONDS, WORK_SECONDS, NoOp, Sleeping, Working
from benchmarks.contenders.queuety_locked_job import Locked
from benchmarks.measures.throughput import drain_rate
from benchmarks.stamps import payloads
from benchmarks.tally import Tally
from benchmarks.trial import PERCENT, Sample, Trial

CHAIN_LINKS = 10
ASYNC_CONCURRENCY = 500


def function(trial: Trial[Queuety]) -> Iterator[Sample]:
    from benchmarks.contenders.queuety_function_job import no_op  # the baseline cannot import it

    jobs = trial.scaled(20_000)
    for _ in range(trial.repeats):
        for figure, make in (("drain, a class", NoOp), ("drain, a function", no_op.pending)):
            with trial.empty_queue() as queue:
                queue.app.batch(make(text) for text in payloads(jobs))
                yield Sample(figure, drain_rate(queue, jobs, 0))


def single_try(trial: Trial[Queuety]) -> Iterator[Sample]:
    def fill(queue: Queuety, texts: list[str]) -> None:
        queue.app.batch(queue.app.pending(NoOp(text)).max_attempts(1) for text in texts)

    return _drains(trial, "drain, tries = 1", fill, jobs=1_000)


def rate_limit(trial: Trial[Queuety]) -> Iterator[Sample]:
    def fill(queue: Queuety, texts: list[str]) -> None:
        # The window has room for all: this measures its bookkeeping, not the wait.
        queue.app.batch(queue.app.pending(NoOp(text)).rate_limit(len(texts), 60) for text in texts)

    return _drains(trial, "drain, with a rate limit", fill, jobs=5_000)


def lock(trial: Trial[Queuety]) -> Iterator[Sample]:
    def fill(queue: Queuety, texts: list[str]) -> None:
        queue.app.batch(map(Locked, texts))

    return _drains(trial, "drain, with a lock", fill, jobs=1_000)


def chain(trial: Trial[Queuety]) -> Iterator[Sample]:
    return _drains(trial, f"drain, in chains of {CHAIN_LINKS}", _as_chains, jobs=3_000)


def sequence(trial: Trial[Queuety]) -> Iterator[Sample]:
    """10,000 sequences, and as many chains to compare them with."""

    def as_sequences(queue: Queuety, texts: list[str]) -> None:
        jobs = (queue.app.pending(NoOp(text)) for text in texts)
        queue.app.batch(job.sequence_key(n // CHAIN_LINKS) for n, job in enumerate(jobs))

    for kind, fill in (("sequences", as_sequences), ("chains", _as_chains)):
        yield from _drains(trial, f"drain, many {kind} of {CHAIN_LINKS}", fill, jobs=100_000)


def work(trial: Trial[Queuety]) -> Iterator[Sample]:
    def fill(queue: Queuety, texts: list[str]) -> None:
        queue.app.batch(map(Working, texts))

    return _drains(trial, "drain, 10 ms of work", fill, jobs=200, job_seconds=WORK_SECONDS)


def async_sleep(trial: Trial[Queuety]) -> Iterator[Sample]:
    jobs = trial.scaled(20 * ASYNC_CONCURRENCY)
    ideal_rate = ASYNC_CONCURRENCY / SLEEP_SECONDS
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue, Tally(jobs) as tally:
            queue.app.batch(map(Sleeping, payloads(jobs)))
            with queue.workers(tally, workers=1, concurrency=ASYNC_CONCURRENCY) as workers:
                workers.wait_for_jobs()
            rate = tally.rate(SLEEP_SECONDS)
            yield Sample("async sleeps", rate)
            yield Sample("async sleeps, share of the ideal rate", 100 * rate / ideal_rate, PERCENT)


def _as_chains(queue: Queuety, texts: list[str]) -> None:
    for head in range(0, len(texts), CHAIN_LINKS):
        queue.app.chain([NoOp(text) for text in texts[head : head + CHAIN_LINKS]]).dispatch()


def _drains(
    trial: Trial[Queuety],
    figure: str,
    fill: Callable[[Queuety, list[str]], None],
    jobs: int,
    job_seconds: float = 0,
) -> Iterator[Sample]:
    jobs = trial.scaled(jobs)
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue:
            fill(queue, list(payloads(jobs)))
            yield Sample(figure, drain_rate(queue, jobs, job_seconds))
