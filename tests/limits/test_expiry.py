"""`expires_after`: no attempt starts late."""

import asyncio
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pytest

from harness.databases import connect, run_sql
from harness.diary import note
from harness.waiting import wait_until
from queuety import Defer, Job, OptionError, job
from queuety.store.jobs import expiry, expiry_timers
from tests.limits import limited_jobs
from tests.limits.limited_jobs import Hold, Named, Span

HOUR = 3600
on_sqlite = pytest.mark.databases("sqlite")
pytestmark = pytest.mark.usefixtures("diary")


@dataclass
class Flaky(Job, expires_after=HOUR, max_attempts=9, backoff=0.4 * HOUR):
    defers: bool = False

    def handle(self):
        raise Defer(0.4 * HOUR) if self.defers else RuntimeError("down")

    def failed(self, error):
        note("failed", error=str(error))


@job(expires_after=lambda minutes: timedelta(minutes=minutes))
def remind(minutes: int):
    pass


@dataclass
class Chunked(Job, chunk_size=4, chunk_wait=2 * HOUR):
    @classmethod
    def handle_many(cls, jobs):
        return [len(jobs)] * len(jobs)


def step(state):
    pass


def has_expired(app, handle):
    record = app.job(handle)
    return record.status == "cancelled" and record.note.startswith("it expired at 2")


def timers(app, advance):
    advance(app, 1000 * HOUR)
    return app._core.store.read(expiry_timers.TIMERS.due, 10)


def test_every_way_to_dispatch_expires_in_a_paused_queue(app, advance, database_url):
    app.register("named", len, expires_after=HOUR)
    app.pause("default")
    with closing(connect(database_url)) as caller:
        jobs = [app.dispatch(Named(0), expires_after=HOUR, connection=caller)]
        caller.commit()
    jobs += [
        app.dispatch(Named(1), expires_after=HOUR),
        app.dispatch(Named(2), expires_after=HOUR, unique=True),
        app.dispatch(Named(3), expires_after=datetime.now(UTC) + timedelta(hours=1)),
        asyncio.run(app.adispatch(Named(4), expires_after=HOUR)),
        app.pending(Named(5)).expires_after(timedelta(hours=1)).dispatch(),
        app.chain([Named(6)]).expires_after(HOUR).dispatch(),
        app.dispatch("named"),
        *app.batch([Flaky(), Flaky()]),
        *app.batch([Flaky(), remind.pending(60)]),
    ]
    advance(app, 0.9 * HOUR)
    app.flush()
    assert app.stats()["pending"] == len(jobs)

    advance(app, 0.1 * HOUR)
    assert app.flush() == 0
    assert all(has_expired(app, each) for each in jobs)
    assert timers(app, advance) == []


def test_a_held_job_expires_and_takes_nothing_from_its_limit(app, advance, ran):
    limit = {"rate_limit": (1, 2 * HOUR)}
    _, late, other = (app.dispatch(Named(n), expires_after=HOUR, **limit) for n in range(3))
    app.dispatch(Named("patient"), **limit)
    app.flush()
    advance(app, HOUR)
    app.flush()
    assert has_expired(app, late)
    assert has_expired(app, other)

    advance(app, HOUR)
    app.flush()
    assert ran() == [0, "patient"]
    assert timers(app, advance) == []


def test_a_claim_expires_what_no_timer_has(app, advance, database_url):
    soon = datetime.now(UTC) + timedelta(hours=1)
    jobs = [app.dispatch(Named(1), expires_after=e, rate_limit=(5, HOUR)) for e in (HOUR, soon)]
    run_sql(database_url, "DELETE FROM queuety_expiry_timers")
    advance(app, HOUR)

    assert app.flush() == 0
    assert all(has_expired(app, each) for each in jobs)
    assert app.limits() == []


@pytest.mark.parametrize("defers", [False, True])
def test_retries_do_not_move_it_and_only_a_failure_buries(app, advance, diary, defers):
    handle = app.dispatch(Flaky(defers))
    expires_at, runs = app.job(handle).expires_at, []
    for _ in range(3):
        runs.append(app.flush())
        assert app.job(handle).expires_at == expires_at
        advance(app, 0.41 * HOUR if len(runs) < 3 else 0.2 * HOUR)
    runs.append(app.flush())

    assert runs == [1, 1, 1, 0]
    if defers:
        assert has_expired(app, handle)
        assert not diary.entries("failed")
    else:
        assert (handle.status(), app.job(handle).errors[-1].type) == ("buried", "JobExpired")
        [hook] = diary.entries("failed")
        assert "it expired at" in hook.error


@on_sqlite
def test_a_duration_counts_from_the_delay_or_the_parents(app, advance):
    parent = app.dispatch(Named("parent"), delay=2 * HOUR)
    idle = {"queue": "idle", "expires_after": HOUR}
    jobs = [app.dispatch(Named(1), **idle, **how) for how in ({"after": parent}, {"delay": 7200})]
    hurried = app.dispatch(Named(2), delay=9 * HOUR, **idle)
    fixed = app.dispatch(Named(3), after=parent, expires_after=datetime.now(UTC))
    assert app.job(jobs[0]).expires_at is None
    app.flush("default")
    assert has_expired(app, fixed)

    advance(app, 2 * HOUR)
    app.run_now(hurried)
    app.flush("default")
    advance(app, 0.9 * HOUR)
    app.flush("default")
    assert app.stats("idle")["pending"] == 3
    advance(app, 0.1 * HOUR)
    app.flush("default")
    assert all(has_expired(app, each) for each in (*jobs, hurried))


def test_a_debounced_dispatch_replaces_its_twins_expiry(app, advance):
    def dispatch(key, **options):
        return app.dispatch(Named(1), debounce_for=HOUR, debounce_key=key, queue="idle", **options)

    dispatch("gains")
    dispatch("loses", expires_after=HOUR)
    gains, loses = dispatch("gains", expires_after=HOUR), dispatch("loses")
    advance(app, 1.5 * HOUR)
    app.flush("default")
    assert gains.status() == "pending"

    advance(app, HOUR)
    app.flush("default")
    assert has_expired(app, gains)
    assert loses.status() == "pending"


@on_sqlite
def test_a_replacement_after_debounce_max_gets_its_whole_time(app, advance):
    options = {"debounce_for": 60, "debounce_max": 60, "expires_after": HOUR}
    app.dispatch(Named(1), **options)
    advance(app, 2 * HOUR)

    app.dispatch(Named(1), **options)

    assert app.flush() == 1


@pytest.mark.parametrize("has_timers", [True, False])
def test_a_chunk_runs_without_its_expired_jobs(app, advance, database_url, has_timers):
    first, late, last = (app.dispatch(Chunked(), expires_after=n * HOUR) for n in (9, 1, 9))
    app.flush()
    if not has_timers:
        run_sql(database_url, "DELETE FROM queuety_expiry_timers")
    advance(app, 2 * HOUR)

    app.flush()

    assert has_expired(app, late)
    assert (first.result(timeout=0), last.result(timeout=0)) == (2, 2)
    assert timers(app, advance) == []


@on_sqlite
def test_retrying_by_hand_clears_it(app, advance):
    handle = app.dispatch(Named(1), expires_after=datetime.min.replace(tzinfo=UTC))
    assert (app.flush(), handle.status()) == (0, "cancelled")

    app.retry(handle)

    assert app.job(handle).expires_at is None
    assert app.flush() == 1


def test_the_last_datetime_never_comes(app):
    handle = app.dispatch(Named(1), expires_after=datetime.max.replace(tzinfo=UTC))
    assert (app.flush(), app.job(handle).expires_at.year) == (1, 9999)


@on_sqlite
def test_a_worker_adds_the_handlers_expiry(app, make_app, advance):
    app.register("named", len, expires_after=HOUR)
    late = make_app().dispatch("named")
    advance(app, HOUR)
    assert app.flush() == 0
    assert has_expired(app, late.id)


@on_sqlite
def test_the_wait_for_a_deploy_counts_towards_the_handlers_expiry(app, advance):
    late = app.dispatch("named")
    for _ in range(3):
        app.flush()
        advance(app, 300)

    app.register("named", len, expires_after=600)

    assert app.flush() == 0
    assert has_expired(app, late.id)


@on_sqlite
def test_one_flush_expires_more_than_a_slice(app, advance, monkeypatch):
    monkeypatch.setattr(expiry, "SLICE", 2)
    app.batch(Flaky() for _ in range(9))
    advance(app, HOUR)
    app.flush("other")
    assert app.stats()["cancelled"] == 9


@on_sqlite
def test_owners_and_dependants_hear_of_it(app, advance):
    batch = app.create_batch([Flaky()]).dispatch()
    run = app.workflow("late").then(step, expires_after=HOUR).dispatch()
    child = app.dispatch(Named(1), after=app.dispatch(Flaky()))
    advance(app, HOUR)

    assert app.flush() == 0

    assert (child.status(), run.status().status) == ("cancelled", "failed")
    assert app.find_batch(batch.id).cancelled == 1


@on_sqlite
def test_each_job_of_a_schedule_expires(app, advance):
    app.add_schedule("report", Named(1), every=3 * HOUR, queue="idle", expires_after=HOUR)
    advance(app, 3 * HOUR)
    app.flush("default")
    [first] = app.jobs("pending")
    advance(app, 3 * HOUR)

    assert app.flush() == 1
    assert has_expired(app, first)
    with pytest.raises(OptionError, match="expires_after of schedule 'x' must be a duration"):
        app.schedule("x", Named(1), every=60, expires_after=datetime.now(UTC))


@on_sqlite
@pytest.mark.parametrize("bad", [0, -1, "soon", True, datetime(2030, 1, 1)])
def test_a_bad_expiry_is_refused(app, bad):
    with pytest.raises(OptionError, match="expires_after must be"):
        app.dispatch(Named(1), expires_after=bad)


@on_sqlite
def test_a_fake_records_it(app):
    moment = datetime(2030, 1, 1, tzinfo=UTC)
    with app.fake() as fake:
        app.batch([Flaky(), Named(1), app.pending(Named(2)).expires_after(moment)])
    assert [each.expires_after for each in fake.jobs] == [HOUR, None, moment]


def test_a_busy_worker_expires_others_and_leaves_a_running_job(app, start_worker, diary):
    start_worker(limited_jobs, "--concurrency=1")
    app.dispatch(Named("ready")).result(timeout=60)
    running = app.dispatch(Hold(), expires_after=3)
    diary.wait_for("hold")
    waiting = app.dispatch(Named(1), expires_after=3, queue="unserved")

    wait_until(lambda: has_expired(app, waiting))

    diary.signal("hold")
    running.result(timeout=60)


@on_sqlite
def test_a_job_that_was_claimed_ahead_does_not_start_late(app, start_worker, diary):
    start_worker(limited_jobs, "--concurrency=1")
    app.dispatch(Named("ready")).result(timeout=60)
    moment = datetime.now(UTC) + timedelta(seconds=1)
    app.batch(app.pending(Span(seconds=0.002)).expires_after(moment) for _ in range(1000))

    wait_until(lambda: app.stats()["pending"] == app.stats()["processing"] == 0)

    # One may pass the executor's check just before the moment, and read the clock just after.
    late = [span for span in diary.entries("span") if span.since > moment.timestamp()]
    assert len(late) <= 1
    assert app.stats()["cancelled"] == 1000 - len(diary.entries("span"))


@pytest.mark.parametrize("options", [{}, {"expires_after": HOUR}], ids=["lasting", "expiring"])
def test_a_job_that_expired_while_no_worker_ran_is_nobodys_twin(app, advance, options):
    first = app.dispatch(Named(1), expires_after=HOUR, unique=True)
    assert app.dispatch(Named(1), unique=True, **options).id == first.id
    advance(app, HOUR + 1)

    second = app.dispatch(Named(1), unique=True, **options)

    assert app.dispatch(Named(1), unique=True, **options).id == second.id != first.id
    assert app.flush() == 1
    assert (first.status(), second.status()) == ("cancelled", "completed")
