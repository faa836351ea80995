"""A claim of many jobs changes those jobs and no others, whether or not their ids have gaps."""

import pytest

from queuety.jobs.offers import Offers
from queuety.store.cluster import workers
from queuety.store.fairness.worker_turns import WorkerTurns
from queuety.store.jobs import claim, outcomes
from tests.proof.actors import completion_of

COUNT = 50


def dispatch(app, count, queue="default"):
    return app.batch({"handler": "work", "queue": queue} for _ in range(count))


def take(app, count):
    store, capacity = app._core.store, claim.Capacity(count, count)
    store.write(workers.register, 1, ["default"], 1, 1)
    return store.write(
        claim.claim, 1, ["default"], capacity, {}, Offers(), WorkerTurns()
    ).assignments


def finish(app, jobs):
    app._core.store.write(outcomes.record, list(map(completion_of, jobs)))


def ids_that_are(app, status):
    return {job.id for job in app.jobs(status=status, limit=10 * COUNT)}


@pytest.fixture(autouse=True)
def work(app):
    app.register("work", lambda payload: None)


@pytest.mark.parametrize("in_between", [0, 1])
def test_a_claim_leaves_its_neighbours(app, in_between):
    dispatch(app, 1, "other")
    first = dispatch(app, COUNT // 2)
    dispatch(app, in_between, "other")
    second = dispatch(app, COUNT // 2)
    dispatch(app, 1)

    taken = take(app, COUNT)

    assert ids_that_are(app, "processing") == {*first, *second}
    finish(app, taken)
    assert ids_that_are(app, "completed") == {*first, *second}
    assert app.stats()["pending"] == 2 + in_between


def test_an_outcome_given_twice_does_not_stand_in_for_a_job_that_still_runs(app):
    dispatch(app, COUNT)
    taken = take(app, COUNT)
    running = taken.pop(COUNT // 2)

    finish(app, [*taken, taken[0]])

    assert ids_that_are(app, "processing") == {running.id}
