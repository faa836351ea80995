"""A caller's transaction beside workers, other callers, and connections that will not do."""

import asyncio
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg
import pytest
import sqlalchemy
from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine

from harness.databases import connect, dialect_of, scratch_database
from harness.waiting import wait_until
from queuety import DatabaseError, DatabaseUnavailable, JobNotFound, OptionError, Queuety
from tests.store import store_jobs
from tests.store.store_jobs import Echo, Hold

servers_only = pytest.mark.databases("postgresql", "mysql")


@pytest.fixture
def caller(app, database_url):
    app.migrate()
    with closing(connect(database_url)) as connection:
        yield connection


def wait_for_a_blocked_statement(url):
    blocked = {
        "postgresql": "SELECT 1 FROM pg_stat_activity "
        "WHERE datname = current_database() AND wait_event_type = 'Lock'",
        "mysql": "SELECT 1 FROM information_schema.processlist "
        "WHERE db = DATABASE() AND info LIKE 'INSERT%'",
    }.get(dialect_of(url))

    def is_blocked():
        with closing(connect(url)) as observer:
            cursor = observer.cursor()
            cursor.execute(blocked)
            return cursor.fetchall()

    if blocked:  # SQLite does not show who waits
        wait_until(is_blocked)


def test_a_worker_takes_the_job_after_the_commit_without_waiting_to_poll(
    app, database_kind, caller, start_worker, diary
):
    # Only PostgreSQL can send word with the commit.
    start_worker(store_jobs, worker_sleep=3600 if database_kind == "postgresql" else 1)
    Echo.dispatch("warm").result(timeout=60)

    handle = app.dispatch(Echo("joined"), connection=caller)
    caller.commit()

    assert handle.result(timeout=60) == "joined"


@servers_only
def test_an_open_transaction_stalls_no_other_job(app, caller, start_worker, diary):
    start_worker(store_jobs)
    parent = app.dispatch(Hold(), unique=True)
    diary.wait_for("holding")

    child = app.dispatch(Echo("child"), after=parent, unique=True, connection=caller)
    assert app.dispatch(Hold(), unique=True, connection=caller).duplicate
    app.batch([Echo("unseen")] * 3, connection=caller)
    diary.signal("go")

    assert parent.result(timeout=60) == "xx"
    assert app.dispatch(Hold(), unique=True).result(timeout=60) == "xx"
    assert diary.entries("echo") == []
    caller.commit()
    assert child.result(timeout=60) == "child"


@servers_only
def test_an_old_snapshot_hides_neither_a_parent_nor_a_twin(app, caller):
    cursor = caller.cursor()
    cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
    cursor.execute("SELECT COUNT(*) FROM queuety_jobs")
    parent = app.dispatch(Echo("parent"), unique=True)

    assert app.dispatch(Echo("parent"), unique=True, connection=caller).id == parent.id
    app.dispatch(Echo("child"), after=parent, connection=caller)
    caller.commit()

    assert app.stats()["pending"] == 2


@pytest.mark.parametrize("ending", ["rollback", "commit"])
def test_racing_an_uncommitted_twin_leaves_exactly_one_job(app, caller, database_url, ending):
    app.dispatch(Echo("twin"), unique=True, connection=caller)
    with ThreadPoolExecutor() as threads:
        rival = threads.submit(app.dispatch, Echo("twin"), unique=True)
        wait_for_a_blocked_statement(database_url)
        getattr(caller, ending)()

    assert [job.id for job in app.jobs()] == [rival.result().id]
    assert rival.result().duplicate == (ending == "commit")


@servers_only
def test_waiting_for_an_uncommitted_twin_ends_in_an_error(make_app, caller):
    app = make_app(database_timeout=2)
    app.dispatch(Echo("twin"), unique=True, connection=caller)

    with pytest.raises(DatabaseUnavailable, match="database_timeout"):
        app.dispatch(Echo("twin"), unique=True)


def test_a_batch_that_fails_late_leaves_the_caller_its_own_rows_only(app, caller):
    caller.cursor().execute("CREATE TABLE orders (id INTEGER)")
    caller.cursor().execute("INSERT INTO orders VALUES (1)")
    with pytest.raises(JobNotFound):
        app.batch([*[Echo()] * 2500, app.pending(Echo()).after(10**9)], connection=caller)
    caller.commit()

    cursor = caller.cursor()
    cursor.execute("SELECT COUNT(*) FROM orders")
    assert cursor.fetchone() == (1,)
    assert app.jobs() == []


def test_a_rolled_back_job_is_not_found(app, database_url):
    with closing(connect(database_url)) as caller:
        handle = app.dispatch(Echo(), connection=caller)
        caller.rollback()

    with pytest.raises(JobNotFound):
        handle.result()
    with pytest.raises(DatabaseError):
        app.dispatch(Echo(), connection=caller)


def test_a_connection_to_another_queue_is_refused(app, database_kind, server_url, tmp_path):
    with ExitStack() as stack:
        url = f"sqlite:///{tmp_path / 'other.db'}"
        if database_kind != "sqlite":
            url = stack.enter_context(scratch_database(server_url(database_kind)))
        other = stack.enter_context(Queuety(url))
        other.migrate()
        stranger = stack.enter_context(closing(connect(url)))

        for wrong in (stranger, stack.enter_context(closing(sqlite3.connect(":memory:")))):
            with pytest.raises(OptionError, match="another database"):
                app.dispatch(Echo(), connection=wrong)
        stranger.commit()
        assert other.jobs() == app.jobs() == []


@pytest.mark.databases("postgresql")
def test_a_search_path_that_misses_the_queue_is_refused_and_aborts_nothing(app, caller):
    caller.execute("CREATE SCHEMA tenant; SET search_path = tenant")

    with pytest.raises(OptionError, match="another database"):
        app.dispatch(Echo(), connection=caller)
    caller.execute("SET search_path = tenant, public")
    app.dispatch(Echo(), connection=caller)
    caller.commit()
    assert app.stats()["pending"] == 1


@pytest.mark.databases("sqlite")
def test_what_is_no_connection_is_refused_by_name(app, caller, database_url):
    for wrong in (database_url, True, caller.cursor(), sqlalchemy.create_engine(database_url)):
        with pytest.raises(OptionError, match=f"must be a SQLAlchemy.*not {type(wrong).__name__}"):
            app.dispatch(Echo(), connection=wrong)
    with pytest.raises(OptionError, match="await adispatch"):
        app.dispatch(Echo(), connection=AsyncSession(create_async_engine("sqlite+aiosqlite://")))
    assert app.jobs() == []


@pytest.mark.databases("sqlite")
def test_waiting_for_ones_own_write_lock_ends_in_an_error_that_says_so(make_app, caller):
    app = make_app(database_timeout=0.2)
    caller.execute("CREATE TABLE orders (id INTEGER)")
    caller.execute("INSERT INTO orders VALUES (1)")

    with pytest.raises(DatabaseUnavailable, match="this thread has an open write transaction"):
        app.dispatch(Echo())
    asyncio.run(app.adispatch(Echo(), connection=caller))
    caller.commit()
    assert app.stats()["pending"] == 1


@pytest.mark.databases("sqlite")
def test_a_deferred_transaction_waits_its_turn_for_the_write_lock(app, caller, tmp_path):
    with closing(sqlite3.connect(tmp_path / "queue.db", check_same_thread=False)) as rival:
        rival.execute("CREATE TABLE orders (id INTEGER)")
        rival.execute("INSERT INTO orders VALUES (1)")
        threading.Timer(0.2, rival.commit).start()
        caller.execute("BEGIN")
        app.dispatch(Echo(), unique=True, connection=caller)
    caller.commit()

    assert app.stats()["pending"] == 1


@pytest.mark.databases("postgresql")
def test_an_async_caller_blocks_no_loop_and_can_be_cancelled(app, caller, database_url):
    async def is_blocked():
        await asyncio.to_thread(wait_for_a_blocked_statement, database_url)

    async def main():
        async with await psycopg.AsyncConnection.connect(database_url) as connection:
            # Only our own connections wait for this lock: the caller holds it.
            await connection.execute("LOCK TABLE queuety_unique_keys")
            sending = asyncio.create_task(app.adispatch(Echo(), unique=True, connection=connection))
            await is_blocked()
            sending.cancel()
            with pytest.raises(asyncio.CancelledError):
                await sending
            await app.adispatch(Echo("after"), connection=connection)

    asyncio.run(main())
    assert [job.payload for job in app.jobs()] == [{"text": "after"}]
