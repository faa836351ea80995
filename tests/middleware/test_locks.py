import os
import signal
from itertools import pairwise

import pytest

from harness.waiting import wait_until
from queuety import DatabaseError
from queuety.middleware import UniqueJob
from queuety.store.limits import gates
from tests.middleware import locked_jobs
from tests.middleware.locked_jobs import AsyncTurn, Import, Stuck, Turn


def hold(app, diary, name="holding", **fields):
    """Have a real worker take the lock, on a queue of its own."""
    job = app.dispatch(Import(name=name, **fields), queue="held", max_attempts=1)
    return job, diary.wait_for(name)[0]


def is_locked(app, key="supplier"):
    job = app.dispatch(Import(key))
    app.flush("default")
    return app.job(job).skipped


def test_on_limit_decides_what_a_held_lock_does_to_a_job(app, start_worker, diary):
    start_worker(locked_jobs, "--queue=held")
    holder, _ = hold(app, diary)
    skipped, failed, deferred = (
        app.dispatch(Import(on_limit=on_limit), max_attempts=1)
        for on_limit in ("skip", "fail", "defer")
    )
    app.flush("default")

    assert (app.job(skipped).status, app.job(skipped).skipped) == ("completed", True)
    assert app.job(skipped).note == "the lock 'supplier' turned it away"
    assert [error.type for error in app.job(failed).errors] == ["LockHeld"]
    assert (app.job(deferred).status, app.job(deferred).attempts) == ("pending", 0)
    assert "the lock 'supplier'" in app.job(deferred).waiting_for
    assert [(found.kind, found.used, found.waiting) for found in app.limits()] == [("lock", 1, 1)]
    assert not any(
        is_locked(app, key) for key in ("Supplier", "supplier ", "suppliér", "s\0" * 300)
    )

    diary.signal("holding")
    holder.result(timeout=60)
    assert app.flush("default") == 1
    assert (app.job(deferred).status, app.job(deferred).skipped) == ("completed", False)


def test_a_lock_ends_when_its_job_is_cancelled_or_killed(app, start_worker, diary, advance):
    worker = start_worker(locked_jobs, "--queue=held")
    job, _ = hold(app, diary, "cancelled")
    job.cancel()
    wait_until(lambda: job.status() == "cancelled")
    assert not is_locked(app)

    job, started = hold(app, diary, "executor killed")
    os.kill(started.pid, signal.SIGKILL)
    wait_until(lambda: job.status() == "buried")
    assert not is_locked(app)

    hold(app, diary, "worker killed")
    worker.kill()
    assert is_locked(app)
    advance(app, 31)
    assert app.recover() == 1
    assert not is_locked(app)


def test_a_job_killed_for_its_timeout_frees_its_lock_and_counts_as_an_error(app, start_worker):
    start_worker(locked_jobs, kill_grace=0.1)
    job = Stuck.dispatch()
    wait_until(lambda: job.status() == "buried")

    assert [(found.kind, found.used) for found in app.limits()] == [("throttle", 1)]


def test_a_lock_lapses_and_its_old_holder_cannot_release_the_new(app, start_worker, diary):
    start_worker(locked_jobs, "--queue=held", "--concurrency=2")
    first, _ = hold(app, diary, "first", release_after=0.3)
    hold(app, diary, "second", on_limit="defer")
    assert first.status() == "processing"

    diary.signal("first")
    first.result(timeout=60)

    assert is_locked(app)


def test_a_lock_ends_with_a_failed_attempt_and_may_be_taken_twice_by_one(app, define):
    define("job", lambda payload: 1 / 0, middleware=[UniqueJob(), UniqueJob()], backoff=0)
    job = app.dispatch("job")
    app.flush()

    assert [error.type for error in app.job(job).errors] == ["ZeroDivisionError"] * 3
    assert app.limits() == []


def test_many_workers_never_overlap_and_spend_no_attempt_waiting(app, start_worker, diary):
    for _ in range(3):
        start_worker(locked_jobs, "--concurrency=4")
    wait_until(lambda: len(app.workers()) == 3)

    app.batch(kind() for _ in range(30) for kind in (Turn, AsyncTurn))
    wait_until(lambda: app.stats()["completed"] == 60)

    turns = sorted(diary.entries("turn"), key=lambda turn: turn.since)
    assert len(turns) == 60
    assert all(earlier.at <= later.since for earlier, later in pairwise(turns))


@pytest.mark.databases("sqlite")
def test_a_database_error_is_never_read_as_a_held_lock(app, monkeypatch):
    def refuse(*_):
        raise DatabaseError("the disk is on fire")

    monkeypatch.setattr(gates, "lock", refuse)
    job = app.dispatch(Import())
    with pytest.raises(DatabaseError, match="on fire"):
        app.flush()

    assert job.status() != "completed"
