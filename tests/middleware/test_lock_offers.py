"""Once a handler's keys are seen to come from its payloads, claims offer its jobs their locks."""

import signal
from itertools import pairwise

import pytest

from harness.databases import run_sql
from harness.waiting import wait_until
from queuety import current_job
from queuety.jobs.attempts import Ending, Outcome
from queuety.jobs.demands import Demand
from queuety.jobs.lock_patterns import LockPattern
from queuety.jobs.offers import Offers
from queuety.middleware import RateLimited, UniqueJob, WithoutOverlapping
from queuety.store.cluster import workers
from queuety.store.fairness.worker_turns import WorkerTurns
from queuety.store.jobs import claim, outcomes
from queuety.store.limits import requests
from tests.middleware import locked_jobs
from tests.middleware.locked_jobs import AsyncImport, Import, Order, Refund
from tests.worker.watching import freeze_until_recovered

WORKER = 1
ENOUGH_TO_LEARN = 60


class Unstarted:
    """A job that another worker has claimed ahead, with its lock on offer."""

    def __init__(self, app, lease=None):
        self._store = app._core.store
        self._store.write(workers.register, WORKER, ["held"], 1, 1)
        handler = app.job(app.dispatch(Import(), queue="held")).handler
        offers = Offers(locks={handler: LockPattern(("", "key", ""), lease)})
        claimed = self._store.write(
            claim.claim, WORKER, ["held"], claim.Capacity(1, 0), {}, offers, WorkerTurns()
        )
        [self.job] = claimed.assignments
        self.offer = self.job.id, self.job.claim, *self.job.offered

    def take_up(self, claim=None):
        taken = self.job.id, claim or self.job.claim, *self.job.offered
        self._store.write(requests.take_up, [taken])

    def hand_back(self):
        outcome = Outcome(self.job.id, self.job.claim, Ending.HANDED_BACK)
        self._store.write(outcomes.record, [outcome])


def run_due(app, advance):
    advance(app, 1)
    app.flush("default")


@pytest.mark.parametrize("kind", [Import, AsyncImport])
@pytest.mark.parametrize("on_limit", ["skip", "fail", "defer"])
def test_a_lock_on_offer_makes_its_twin_wait_and_then_run(app, advance, kind, on_limit):
    holder = Unstarted(app)
    twin = app.dispatch(kind(on_limit=on_limit), max_attempts=1)

    run_due(app, advance)
    assert (twin.status(), app.job(twin).attempts, app.job(twin).errors) == ("pending", 0, [])

    holder.hand_back()
    run_due(app, advance)
    assert (twin.status(), app.job(twin).skipped) == ("completed", False)
    assert app.limits() == []


def test_a_twin_that_is_put_off_has_not_started(app, advance):
    holder = Unstarted(app)
    layers = [RateLimited(1, 3600, on_limit="skip"), UniqueJob("supplier")]
    app.register("metered", len, middleware=layers)
    twin = app.dispatch("metered")

    assert app.flush("default") == 0
    holder.hand_back()
    run_due(app, advance)

    assert (twin.status(), app.job(twin).skipped) == ("completed", False)


def test_a_twin_that_is_ready_again_awaits_only_a_worker(app, advance):
    Unstarted(app)
    twin = app.dispatch(Import())
    app.flush("default")
    assert "on offer" in app.job(twin).waiting_for

    advance(app, 1)
    app._core.store.write(claim.promote, ["default"])

    assert "on offer" not in app.job(twin).waiting_for


def test_a_job_that_has_run_once_waits_within_its_attempt(app, define, advance, monkeypatch):
    holders, attempts = [], []

    def call_twice(job, next):
        next(job)
        advance(app, 2)  # its lock lapses
        holders.append(Unstarted(app))
        next(job)

    def park_if_unstarted(*arguments, usual=UniqueJob._park_if_unstarted):
        usual(*arguments)
        holders.pop().hand_back()

    monkeypatch.setattr(WithoutOverlapping, "_park_if_unstarted", park_if_unstarted)
    layers = [call_twice, WithoutOverlapping("supplier", release_after=1)]
    define("twice", lambda payload: attempts.append(current_job().attempt), middleware=layers)
    job = app.dispatch("twice", max_attempts=1)

    assert app.flush("default") == 1

    assert (job.status(), attempts, holders) == ("completed", [1, 1], [])


def test_a_decline_that_is_sent_again_leaves_a_lock_that_is_held(app):
    holder = Unstarted(app)
    holder.take_up()

    app._core.store.write(requests.take_back, [holder.offer])

    assert [(lock.key, lock.used) for lock in app.limits()] == [("supplier", 1)]


def test_a_twin_is_skipped_once_the_offer_has_been_taken_up(app, advance):
    holder = Unstarted(app)
    twin = app.dispatch(Import())

    holder.take_up(claim=holder.job.claim + 1)
    run_due(app, advance)
    assert twin.status() == "pending"

    holder.take_up()
    run_due(app, advance)
    assert app.job(twin).skipped


def test_a_lease_begins_when_the_offer_is_taken_up(app, advance):
    holder = Unstarted(app, lease=10)
    twin = app.dispatch(Import(on_limit="defer"))
    advance(app, 11)
    run_due(app, advance)

    holder.take_up()
    run_due(app, advance)
    assert twin.status() == "pending"

    advance(app, 10)
    run_due(app, advance)
    assert twin.status() == "completed"


def test_an_offer_ends_with_a_worker_that_died(app, advance):
    Unstarted(app)
    advance(app, 31)

    assert app.recover() == 1
    assert app.limits() == []


def test_no_lock_is_offered_beside_a_worker_of_the_first_release(app, database_url):
    app.migrate()
    run_sql(
        database_url,
        "INSERT INTO queuety_workers"
        " (id, host, pid, queues, processes, concurrency, started_at, seen_at, expires_at)"
        " VALUES (2, 'old', 7, '[]', 1, 1, 0, 0, 1e12)",
    )

    assert Unstarted(app).job.offered == ()


def teach(app, diary):
    """Run enough orders for the worker to offer the next its lock."""
    app.batch(Order("a", number) for number in range(ENOUGH_TO_LEARN))
    diary.wait_for("order", ENOUGH_TO_LEARN)


def test_a_wrong_guess_is_given_back_while_its_job_runs(app, start_worker, diary):
    start_worker(locked_jobs)
    teach(app, diary)

    app.dispatch(Order("a", 100, pause=600, strays=True))

    assert diary.wait_for("stray")[0].offered == ["lock:a/order 100"]
    wait_until(lambda: [lock.key for lock in app.limits()] == ["stray"])


def test_a_job_that_took_up_its_offer_turns_twins_away(app, start_worker, diary):
    start_worker(locked_jobs, "--concurrency=2")
    teach(app, diary)

    app.dispatch(Order("a", 100, pause=600))
    assert diary.wait_for("paused")[0].offered == ["lock:a/order 100"]
    twin = app.dispatch(Refund("a", 100))

    wait_until(lambda: twin.status() == "completed")
    assert app.job(twin).skipped


@pytest.mark.slow
def test_a_job_that_waited_through_a_freeze_does_not_trust_its_offer(
    app, make_app, start_worker, diary
):
    worker = start_worker(locked_jobs, stale_timeout=5)
    teach(app, diary)
    job = app.dispatch(Order("a", 100, waits_for="thaw"))
    assert diary.wait_for("waiting")[0].offered == ["lock:a/order 100"]

    freeze_until_recovered(worker, make_app(database_timeout=1))
    job.cancel()
    diary.signal("thaw")
    diary.wait_for("asking")
    worker.signal(signal.SIGCONT)

    app.dispatch(Order("a", 101)).result(timeout=60)
    assert 100 not in [each.number for each in diary.entries("order")]


def test_a_chunk_that_is_put_off_does_not_gather_anew(app, advance):
    holder = Unstarted(app)
    layers = [UniqueJob("supplier")]
    app.register("many", lambda jobs: None, chunk_size=5, chunk_wait=600, middleware=layers)
    jobs = [app.dispatch("many") for _ in range(2)]
    advance(app, 600)
    run_due(app, advance)
    assert "on offer" in app.job(jobs[0]).waiting_for

    holder.hand_back()
    run_due(app, advance)

    assert [(job.status(), app.job(job).skipped) for job in jobs] == [("completed", False)] * 2


def test_an_offer_lets_no_job_overtake_an_earlier_twin(app, start_worker, diary):
    start_worker(locked_jobs)
    teach(app, diary)
    jobs = [kind("a", number) for number in range(100, 120) for kind in (Refund, Order)]

    app.batch(jobs)

    ran = diary.wait_for("order", ENOUGH_TO_LEARN + len(jobs))[ENOUGH_TO_LEARN:]
    assert [(each.kind, each.number) for each in ran] == [
        (type(job).__name__, job.number) for job in jobs
    ]


def test_a_twin_that_waited_out_an_offer_does_not_turn_its_holder_away(app, start_worker):
    holder = Unstarted(app)
    twin = app.dispatch(Import(on_limit="defer"), queue="held")
    app.flush("held")
    holder.hand_back()
    for number in range(ENOUGH_TO_LEARN):  # so that both are claimed ahead, together
        app.dispatch(Import(f"other {number}"), queue="held", priority="urgent")

    start_worker(locked_jobs, "--queue=held", "--concurrency=1")

    twin.result(timeout=60)
    assert (app.job(holder.job.id).status, app.job(holder.job.id).skipped) == ("completed", False)


def test_bursts_settle_every_twin_and_never_run_two_at_once(app, start_worker, diary):
    numbers = [*range(600), *(number for number in range(600, 700) for _ in range(2))]
    app.batch(Order("a", number, pause=0.002) for number in numbers)

    for worker in [start_worker(locked_jobs, "--burst", "--concurrency=4") for _ in range(2)]:
        assert worker.wait() == 0

    ran = sorted(diary.entries("order"), key=lambda each: (each.number, each.since))
    assert {each.number for each in ran} == set(numbers)
    assert any(each.offered for each in ran)
    assert all(a.at <= b.since for a, b in pairwise(ran) if a.number == b.number)
    assert app.stats()["completed"] == len(numbers)
    assert app.limits() == []


@pytest.mark.parametrize(
    ("key", "payload", "other", "expected"),
    [
        ("order 12", '{"count":1,"id":12}', '{"count":2,"id":345}', "order 345"),
        ("acme:7", '{"id":7,"shop":"acme"}', '{"id":8,"shop":"zoë"}', "zoë:8"),
        ("ann", '{"name":" ann "}', '{"name":"bo "}', "bo"),
        ("order 12", '{"id":12}', '{"id":null}', None),
        ("order 12", '{"id":12}', "[12]", None),
        ("order 12", '{"id":12}', b"\xff", None),
        ("order 12", '{"id":12}', None, None),
    ],
)
def test_a_key_is_told_from_the_fields_of_a_payload(key, payload, other, expected):
    pattern = LockPattern.of(Demand(f"lock:{key}", 1), payload)

    assert pattern.lock_for(other) == (expected and Demand(f"lock:{expected}", 1))
