"""Sequences beside real workers, other dispatchers and open transactions."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from harness.databases import connect
from harness.waiting import wait_until
from queuety.jobs.attempts import Ending, Outcome
from queuety.jobs.offers import Offers
from queuety.store.fairness.worker_turns import WorkerTurns
from queuety.store.jobs import claim, outcomes
from tests.flow import keyed_jobs
from tests.flow.keyed_jobs import Edit, started
from tests.proof.actors import Puppet, completion_of

servers_only = pytest.mark.databases("postgresql", "mysql")


def test_several_workers_keep_the_order_through_failures_and_cancellations(
    app, database_url, start_worker, diary
):
    app.migrate()
    for _ in range(2):
        start_worker(keyed_jobs, "--concurrency", 2, worker_sleep=0.05)
    app.dispatch(Edit(0)).result(timeout=60)

    def produce(key):
        chance, cancelled = random.Random(key), set()
        with closing(connect(database_url)) as caller:
            for value in range(40):
                job = Edit(value, key, failures=int(value % 7 == 0))
                options = {"sequence_key": key, "priority": chance.randrange(4), "backoff": 0}
                handle = app.dispatch(job, **options, connection=caller if value % 2 else None)
                caller.commit()
                if chance.random() < 0.2:
                    app.cancel(handle.id)
                    cancelled.add(value)
        return cancelled

    with ThreadPoolExecutor(3) as threads:
        cancelled = dict(zip("abc", threads.map(produce, "abc"), strict=True))
    wait_until(lambda: not ((stats := app.stats())["pending"] or stats["processing"]))

    for key in "abc":
        values = started(diary, key)
        assert values == sorted(values)
        assert set(values) | cancelled[key] == set(range(40))


def test_a_job_whose_process_dies_keeps_its_place(app, start_worker, diary):
    app.dispatch(Edit(1, kills=True), sequence_key="a", backoff=0)
    last = app.dispatch(Edit(2), sequence_key="a")

    start_worker(keyed_jobs, "--concurrency", 2, worker_sleep=0.05)

    assert (last.result(timeout=60), started(diary)) == (2, [1, 1, 2])


@servers_only
@pytest.mark.parametrize("has_started", [True, False])
def test_one_that_commits_late_runs_next_and_never_alongside(app, caller, diary, has_started):
    app.dispatch(Edit(1), sequence_key="a", connection=caller)
    for value in (2, 3):
        app.dispatch(Edit(value), sequence_key="a")
    worker = Puppet(app, "default") if has_started else None

    caller.commit()

    if worker:
        assert app.flush() == 0
        worker.report("succeed")
    app.flush()
    assert started(diary) == ([1, 3] if has_started else [1, 2, 3])


def as_the_last_one_leaves(app, action):
    """Run `action` while the completion of a sequence's only job awaits its commit."""
    app.dispatch(Edit(1), sequence_key="a")
    running = Puppet(app, "default").job

    def complete(tx):
        outcomes.record(tx, [completion_of(running)])
        with ThreadPoolExecutor(1) as other:
            return other.submit(action).result()

    return app._core.store.write(complete)


@servers_only
def test_a_job_that_arrives_as_the_last_one_leaves_is_not_stranded(app, diary, advance):
    def dispatch_and_claim():
        app.dispatch(Edit(2), sequence_key="a")
        assert Puppet(app, "default").job is None

    as_the_last_one_leaves(app, dispatch_and_claim)

    advance(app, 1)
    app.flush()
    assert started(diary) == [2]


@servers_only
def test_nor_is_a_batch_whose_first_job_is_cancelled_then(app, diary):
    def dispatch_and_cancel():
        ids = app.batch([app.pending(Edit(value)).sequence_key("a") for value in (2, 3, 4)])
        app.cancel(ids[0])

    as_the_last_one_leaves(app, dispatch_and_cancel)

    app.flush()
    assert started(diary) == [3, 4]


@servers_only
def test_nor_if_that_job_was_claimed_to_get_its_options(app):
    store = app._core.store

    def dispatch_and_cancel():
        ids = app.batch([app.pending("elsewhere", {"n": n}).sequence_key("a") for n in (2, 3)])
        one = claim.Capacity(1, 1)
        [job] = store.write(
            claim.claim, 99, ["default"], one, {}, Offers(), WorkerTurns()
        ).provisional
        app.cancel(job.id)
        store.write(outcomes.record, [Outcome(job.id, job.claim, Ending.HANDED_BACK)])
        return ids

    ids = as_the_last_one_leaves(app, dispatch_and_cancel)

    app.register("elsewhere", len)
    app.flush()
    assert [app.job(each).status for each in ids] == ["cancelled", "completed"]
