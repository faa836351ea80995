"""Dispatches that are made at the same time share an insert and a commit."""

import asyncio
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

import pytest

from harness.waiting import wait_until
from queuety import DatabaseError, DatabaseUnavailable, JobNotFound, JobStateError, Queuety
from queuety.dispatch import group_commit
from tests.jobs.samples import Echo

on_sqlite = pytest.mark.databases("sqlite")
on_servers = pytest.mark.databases("postgresql", "mysql")


@pytest.fixture(autouse=True)
def _one_write_at_a_time(monkeypatch):
    monkeypatch.setattr(group_commit, "WRITES_AT_ONCE", 1)
    monkeypatch.setattr(group_commit, "STALLED_AFTER", 600)


@contextmanager
def write_under_way(app):
    """Until the block ends, other dispatches join a group. This one writes nothing."""
    began, may_end = threading.Event(), threading.Event()

    class SlowStore:
        def enqueue_alone(self, draft):
            began.set()
            may_end.wait()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(app._core.dispatcher._group_commit.write, SlowStore(), None)
        began.wait()
        try:
            yield
        finally:
            may_end.set()


def together(app, dispatches):
    """Gives the handle or the error of each."""

    async def run():
        with write_under_way(app):
            tasks = [asyncio.create_task(dispatch) for dispatch in dispatches]
            await asyncio.sleep(0)
            assert not any(task.done() for task in tasks)
        return await asyncio.gather(*tasks, return_exceptions=True)

    return asyncio.run(run())


@on_servers
def test_a_hundred_tasks_share_a_commit(remote, proxy):
    handles = together(remote, [remote.adispatch(Echo(n)) for n in range(100)])

    assert proxy.commits == 1
    assert proxy.round_trips <= 5
    assert [job.id for job in remote.jobs()[::-1]] == [handle.id for handle in handles]


@on_servers
def test_a_lone_dispatch_is_one_round_trip(remote, proxy):
    remote.dispatch(Echo())
    asyncio.run(remote.adispatch(Echo()))

    assert proxy.round_trips == 2


def test_each_job_of_a_group_keeps_its_options(app):
    options = [{}, {"queue": "mail"}, {"priority": "high"}, {"max_attempts": 7}, {"delay": 60}]
    options += [{"concurrency_group": "one", "concurrency_limit": 1}] * 3
    dispatches = [app.adispatch(Echo(n), **given) for n, given in enumerate(options)]
    handles = together(app, [*dispatches, app.pending(Echo(8)).on_queue("built").adispatch()])
    app.flush()

    jobs = [app.job(handle) for handle in handles]
    assert [job.result for job in jobs] == [0, 1, 2, 3, None, 5, 6, 7, 8]
    assert (jobs[1].queue, jobs[2].priority, jobs[3].max_attempts) == ("mail", 2, 7)
    assert (jobs[4].status, jobs[8].queue) == ("pending", "built")


@on_servers
def test_threads_share_a_commit_too(remote, proxy):
    commit = remote._core.dispatcher._group_commit
    with ThreadPoolExecutor(20) as pool, write_under_way(remote):
        handles = [pool.submit(remote.dispatch, Echo(n)) for n in range(20)]
        wait_until(lambda: commit._open and len(commit._open.drafts) == 20)

    assert proxy.commits == 1
    remote.flush()
    assert [handle.result().result() for handle in handles] == list(range(20))


def test_a_job_that_the_database_refuses_fails_alone(make_app, database_kind):
    app = make_app()
    refuse = "ALTER TABLE queuety_jobs ADD CONSTRAINT refuse CHECK (max_attempts <> 13)"
    if database_kind == "sqlite":
        refuse = (
            "CREATE TRIGGER refuse BEFORE INSERT ON queuety_jobs WHEN NEW.max_attempts = 13 "
            "BEGIN SELECT RAISE(ABORT, 'refuse'); END"
        )
    app._core.store.write(lambda tx: tx.run_text(refuse))
    outcomes = together(app, [app.adispatch(Echo(), max_attempts=n) for n in range(1, 21)])

    error = outcomes.pop(12)
    assert type(error) is DatabaseError and "refuse" in str(error)
    assert [app.job(one).max_attempts for one in outcomes] == [*range(1, 13), *range(14, 21)]
    assert app.stats()["pending"] == 19


@on_servers
@pytest.mark.parametrize("delivered", [True, False])
def test_a_commit_in_doubt_is_told_to_all_and_never_repeated(app, remote, proxy, delivered):
    proxy.cut_at_commit(delivered)
    errors = together(remote, [remote.adispatch(Echo(n)) for n in range(10)])

    assert all(isinstance(error, DatabaseUnavailable) for error in errors)
    assert all("may or may not have been committed" in str(error) for error in errors)
    assert len(set(map(id, errors))) == 10
    assert app.stats()["pending"] == (10 if delivered else 0)
    assert asyncio.run(remote.adispatch(Echo())).status() == "pending"


@on_sqlite
def test_those_that_may_wait_for_a_lock_join_no_group(app):
    async def run():
        first = await app.adispatch(Echo(), unique=True)
        await app.pending(Echo()).after(first).adispatch()
        await app.adispatch(Echo("x" * 20_000))
        with pytest.raises(JobNotFound):
            await app.adispatch(Echo(), after=404)

    with write_under_way(app):
        asyncio.run(run())
        assert app.dispatch(Echo(), unique=True).duplicate
    assert app.stats()["pending"] == 3


@on_sqlite
def test_nobody_waits_long_for_a_write_that_is_stuck(app, monkeypatch):
    monkeypatch.setattr(group_commit, "STALLED_AFTER", 0.1)
    with write_under_way(app):
        asyncio.run(app.adispatch(Echo()))
        app.dispatch(Echo())

    assert app.stats()["pending"] == 2


@on_sqlite
def test_a_cancelled_task_spoils_nothing_and_listeners_hear_of_each_job_in_its_context(app):
    tenant, heard = ContextVar("tenant"), []
    app.on("dispatched", lambda event: heard.append((tenant.get(), event.id)))
    pending = app.pending(Echo())

    async def dispatch_as(name, dispatch):
        tenant.set(name)
        return await dispatch

    async def run():
        with write_under_way(app):
            cancelled = asyncio.create_task(dispatch_as("a", pending.adispatch()))
            other = asyncio.create_task(dispatch_as("b", app.adispatch(Echo())))
            await asyncio.sleep(0)
            cancelled.cancel()
        await other

    asyncio.run(run())
    assert sorted(heard) == [("a", 1), ("b", 2)]
    assert (pending.id(), app.stats()["pending"], len(heard)) == (1, 2, 2)


@on_sqlite
def test_a_pending_job_whose_task_was_cancelled_counts_as_written(app):
    pending = app.pending(Echo())

    async def run():
        with write_under_way(app):
            task = asyncio.create_task(pending.adispatch())
            await asyncio.sleep(0)
            task.cancel()
            await asyncio.wait([task])

    asyncio.run(run())
    for reuse in (lambda: app.batch([pending]), lambda: pending.delay(60)):
        with pytest.raises(JobStateError, match="already written"):
            reuse()
    assert app.stats()["pending"] == 1


@on_sqlite
def test_a_pending_job_can_be_dispatched_again_after_a_failure(tmp_path):
    with Queuety(f"sqlite:///{tmp_path}/later/queue.db") as app:
        pending = app.pending(Echo())
        with pytest.raises(DatabaseError, match="does not exist"):
            asyncio.run(pending.adispatch())
        (tmp_path / "later").mkdir()

        assert asyncio.run(pending.adispatch()).status() == "pending"


@on_sqlite
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_writes_its_own_jobs_and_none_of_its_parents(app):
    app.migrate()
    with ThreadPoolExecutor(1) as pool, write_under_way(app):
        pool.submit(app.dispatch, Echo(), queue="parent")
        wait_until(lambda: app._core.dispatcher._group_commit._open)
        if (child := os.fork()) == 0:
            try:
                asyncio.run(app.adispatch(Echo(), queue="child"))
            finally:
                os._exit(0)
        os.waitpid(child, 0)

    assert [job.queue for job in app.jobs()] == ["parent", "child"]


@on_sqlite
def test_a_signal_handler_can_dispatch_while_its_thread_is_joining_a_group(app, monkeypatch):
    class InterruptedGroup(group_commit.Group):
        def __init__(self):
            super().__init__()
            monkeypatch.setattr(group_commit, "Group", type(self).__base__)
            signal.raise_signal(signal.SIGUSR1)

    monkeypatch.setattr(group_commit, "Group", InterruptedGroup)
    before = signal.signal(signal.SIGUSR1, lambda *_: app.dispatch(Echo(), queue="handler"))
    try:
        together(app, [app.adispatch(Echo(), queue="task")])
    finally:
        signal.signal(signal.SIGUSR1, before)

    assert [job.queue for job in app.jobs()] == ["task", "handler"]
