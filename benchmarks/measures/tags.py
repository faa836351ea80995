"""What tags cost, and how quickly jobs are found and cancelled by them."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import queuety
from benchmarks.contenders.queuety import Queuety
from benchmarks.contenders.queuety_jobs import Bystander, NoOp
from benchmarks.measures.history import fill_with_completed
from benchmarks.measures.throughput import BATCH_JOBS, WARM_UP_JOBS, drain_rate, write_rate
from benchmarks.stamps import payloads
from benchmarks.tally import BenchmarkError, Tally
from benchmarks.trial import MILLISECONDS, PERCENT, Sample, Trial
from harness.databases import run_sql

CANCELLED_JOBS = 100_000
DRAINED_JOBS = 300_000  # enough to outlast the cancelling
ROWS = 1_000_000


def cost(trial: Trial[Queuety]) -> Iterator[Sample]:
    """Two tags that the jobs share, and then two of which one differs for each job."""
    from benchmarks.contenders.queuety_tagged_job import Tagged  # the baseline cannot import it

    jobs = trial.scaled(BATCH_JOBS)

    def rates(make: Callable[[str], NoOp], **tags: int) -> tuple[float, float]:
        with trial.empty_queue() as queue, queuety.tagged(**tags):

            def write(texts: Iterable[str]) -> None:
                queue.app.batch(map(make, texts))

            written = write_rate(queue, write, jobs)
            queue.app.cancel_jobs(as_of=queue.app.job(WARM_UP_JOBS).created_at, status="pending")
            return written, drain_rate(queue, jobs)

    for _ in range(trial.repeats):
        plain = rates(NoOp)
        kinds = {
            "two tags": rates(NoOp, tenant=7, request=1),
            "tag_fields": rates(Tagged, tenant=7),
        }
        for kind, tagged in kinds.items():
            for name, usual, rate in zip(("batch", "drain"), plain, tagged, strict=True):
                yield Sample(f"{name} with {kind}, share of usual", 100 * rate / usual, PERCENT)


def cancel(trial: Trial[Queuety]) -> Iterator[Sample]:
    """One tenant's jobs wait behind the others, and are cancelled while those are drained."""
    doomed, drained = trial.scaled(CANCELLED_JOBS), trial.scaled(DRAINED_JOBS)
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue, Tally(drained) as tally:
            queue.dispatch_all(payloads(drained))
            with queuety.tagged(tenant=7):
                queue.app.batch(map(Bystander, payloads(doomed)))
            with queue.workers_for("throughput", tally) as workers:
                workers.wait_for_jobs(until=drained // 10)
                before = tally.done
                ms = _ms(partial(queue.app.cancel_jobs, tags={"tenant": 7}), doomed)
                after = tally.done
            usual = tally.rate(part=slice(before // 4, before))  # once the workers are warm
        if after == drained:
            raise BenchmarkError("the drain ended before the cancelling did")
        yield Sample("cancelling 100,000 by tag", ms, MILLISECONDS)
        share = 100 * (after - before) / (ms / 1000) / usual
        yield Sample("drain while cancelling, share of usual", share, PERCENT)


def find(trial: Trial[Queuety]) -> Iterator[Sample]:
    """Every row is in the index of tags, under one of 100 tenants."""
    rows = trial.scaled(ROWS)
    with trial.empty_queue() as queue:
        fill_with_completed(queue, rows)
        number = "(id % 100)"
        tag = (
            f"CONCAT('tenant=', {number})"
            if trial.store.kind == "mysql"
            else f"'tenant=' || {number}"
        )
        copies = f"SELECT {tag}, id FROM queuety_jobs ORDER BY 1, 2"
        run_sql(queue.url, f"INSERT INTO queuety_job_tags (tag, job_id) {copies}")
        app = queue.app
        app.browse(tags={"tenant": 0})  # This compiles the statements.
        for tenant in range(1, trial.repeats + 1):
            page = _ms(lambda n=tenant: bool(app.browse(tags={"tenant": n}).jobs), True)
            yield Sample("a tag's first page among a million", page, MILLISECONDS)
            search = _ms(partial(app.count_jobs, search="nobody@example.com"), 0)
            yield Sample("a search of a million", search, MILLISECONDS)


def _ms(call: Callable[[], int], expected: int) -> float:
    start = time.perf_counter()
    if (found := call()) != expected:
        raise BenchmarkError(f"the call gave {found}, and not {expected}")
    return 1000 * (time.perf_counter() - start)
