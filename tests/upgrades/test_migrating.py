"""Migrating a database that 0.1.0 wrote: from any point at which it stopped, and while in use."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from harness.databases import connect, run_sql
from harness.migrations import INDEX
from harness.waiting import wait_until
from queuety import DatabaseUnavailable, SchemaError
from queuety.store.schema.migrations import latest_version
from tests.jobs.samples import Echo
from tests.proof.test_version_1 import schema_of
from tests.proof.version_1.loading import load_version_1

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("version_1", "next_release")]
on_servers = pytest.mark.databases("postgresql", "mysql")

HAS_INDEX = {
    "sqlite": f"SELECT 1 FROM sqlite_master WHERE name = '{INDEX}'",
    "postgresql": f"SELECT 1 FROM pg_index WHERE indexrelid = to_regclass('{INDEX}') "
    "AND indisvalid",
    "mysql": f"SHOW INDEX FROM queuety_jobs WHERE key_name = '{INDEX}'",
}
INDEXES = "SELECT indexrelid::regclass::text FROM pg_index WHERE {}"
WAITING_DDL = {
    "postgresql": "SELECT pid FROM pg_stat_activity WHERE datname = current_database() "
    "AND wait_event_type = 'Lock' AND query LIKE '{}%'",
    "mysql": "SELECT id FROM information_schema.processlist WHERE db = DATABASE() "
    "AND state LIKE 'Waiting for table%' AND info LIKE '{}%'",
}


@pytest.fixture
def has_index(database_kind, database_url):
    return lambda: bool(run_sql(database_url, HAS_INDEX[database_kind]))


@pytest.fixture
def waiting(database_kind, database_url):
    """The sessions that wait for a lock, in a statement that begins with these words."""
    return lambda words: run_sql(database_url, WAITING_DDL[database_kind].format(words))


def statements(result):
    assert result.exit_code == 0, result.output
    return [statement.strip() for statement in result.output.split(";\n")[:-1]]


def run_script(url, script):
    with closing(connect(url)) as connection:
        if url.startswith("postgresql"):
            connection.autocommit = True
        for statement in script:
            connection.cursor().execute(statement)
        connection.commit()


def test_it_is_finished_from_wherever_it_stopped(migrate, database_kind, database_url):
    script = statements(migrate("--sql"))
    jobs = run_sql(database_url, "SELECT id, state, payload FROM queuety_jobs ORDER BY id")
    assert migrate().exit_code == 0
    expected = schema_of(database_kind, database_url)
    changes = [at for at, each in enumerate(script) if each.split()[0] not in ("SET", "RESET")]
    # On a server each point takes a second, so the tests take every third.
    for last in changes[:-1][:: 1 if database_kind == "sqlite" else 3]:
        run_sql(database_url, *(f"DROP TABLE {table}" for table in expected["tables"]))
        load_version_1(database_kind, database_url)
        run_script(database_url, script[: last + 1])

        assert migrate("--check").exit_code == 1
        assert migrate().exit_code == 0

        assert migrate("--check").exit_code == 0
        assert schema_of(database_kind, database_url) == expected, script[last]
    assert run_sql(database_url, "SELECT id, state, payload FROM queuety_jobs ORDER BY id") == jobs


def test_the_printed_sql_is_what_is_due(migrate, database_url, has_index):
    script = statements(migrate("--sql"))
    assert script == statements(migrate("--sql", "--from", "1"))
    checked = migrate("--check")
    assert checked.exit_code == 1
    assert f"version 1 of {latest_version()}. Due: v002_worker_release" in checked.output
    last = statements(migrate("--sql", "--from", str(latest_version() - 1)))
    assert script[-len(last) :] == last != script

    run_script(database_url, script[: -len(last)])
    assert statements(migrate("--sql")) == last
    run_script(database_url, last)

    assert has_index()
    assert migrate("--check").exit_code == 0
    assert migrate("--sql").output == "-- Nothing is due.\n"
    assert run_sql(database_url, "SELECT version FROM queuety_schema") == [(1,)]


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--from", "1"], "--from needs --sql"),
        (["--sql", "--check"], "not both"),
        (["--sql", "--from", "999"], "the latest schema version is"),
    ],
)
def test_flags_that_make_no_sense_change_nothing(migrate, flags, complaint):
    result = migrate(*flags)

    assert (result.exit_code, complaint in result.output) == (2, True)
    assert "version 1 of" in migrate("--check").output


@pytest.mark.parametrize("in_callers_transaction", [False, True])
def test_a_dispatch_adds_columns_but_builds_no_index(
    make_app, database_url, migrate, has_index, in_callers_transaction
):
    app = make_app()
    with closing(connect(database_url)) as caller:
        connection = caller if in_callers_transaction else None
        job = app.dispatch(Echo(1), queue="new", connection=connection)
        caller.commit()

    assert app.flush("new") == 1
    assert job.result() == 1
    assert run_sql(database_url, "SELECT MAX(example) FROM queuety_jobs") == [(None,)]
    assert not has_index()
    due = migrate("--check").output.partition("Due: ")[2].rstrip(".\n").split(", ")
    assert due[-1] == "example (indexes)" and all(each.endswith(" (indexes)") for each in due)


def test_a_starting_worker_builds_the_index(start_worker, migrate, has_index):
    worker = start_worker("tests.upgrades.next_release_app", "--queue", "new")

    worker.wait_for_log("The indexes of")

    assert has_index()
    assert migrate("--check").exit_code == 0


@pytest.mark.databases("sqlite")
def test_without_auto_migrate_a_worker_only_asks_for_the_index(start_worker, make_app, has_index):
    job = make_app().dispatch(Echo(1), queue="new")
    worker = start_worker("tests.upgrades.next_release_app", "--queue", "new", auto_migrate=False)

    worker.wait_for_log("are not built yet: run `queuety migrate`")

    assert job.result(timeout=60) == 1
    assert not has_index()


def test_without_auto_migrate_dispatching_goes_on_before_the_migration(
    make_app, database_url, migrate
):
    app = make_app(auto_migrate=False)
    with closing(connect(database_url)) as caller:
        first = app.dispatch(Echo(), connection=caller)
        caller.commit()
    second = app.dispatch(Echo(), after=first, unique=True)

    assert app.job(second).status == "pending"
    assert app.cancel(second)
    with pytest.raises(SchemaError, match=r"version 1, not \d+.*run `queuety migrate`"):
        app.flush()
    assert "version 1 of" in migrate("--check").output


def test_many_migrations_at_once(make_app, migrate):
    apps = [make_app(database_timeout=60) for _ in range(4)]
    together = threading.Barrier(len(apps))

    def start(app):
        together.wait()
        app.migrate()

    with ThreadPoolExecutor(len(apps)) as threads:
        list(threads.map(start, apps))
    assert migrate("--check").exit_code == 0


@on_servers
@pytest.mark.parametrize("statement", ["ALTER TABLE queuety_jobs", "CREATE INDEX"])
def test_an_open_transaction_holds_up_the_migration_and_no_dispatch(
    make_app, database_url, waiting, has_index, statement
):
    program, migrator = make_app(auto_migrate=False), make_app(database_timeout=60)
    if statement == "CREATE INDEX":
        migrator.dispatch(Echo())
    with ThreadPoolExecutor(1) as thread, closing(connect(database_url)) as caller:
        program.dispatch(Echo(), connection=caller)
        migrating = thread.submit(migrator.migrate)
        for _ in range(3):
            wait_until(lambda: waiting(statement))
            assert program.dispatch(Echo()).status() == "pending"
        assert not migrating.done()
        caller.commit()
        migrating.result()

    assert has_index()


@on_servers
def test_a_table_that_stays_locked_fails_the_migration_and_no_first_use(make_app, database_url):
    with closing(connect(database_url)) as caller:
        caller.cursor().execute("SELECT COUNT(*) FROM queuety_jobs")

        with pytest.raises(DatabaseUnavailable, match="an open transaction or a backup"):
            make_app(database_timeout=1).migrate()
        assert make_app().dispatch(Echo()).status() == "pending"


@pytest.mark.databases("postgresql")
def test_an_interrupted_build_is_begun_again(make_app, database_url, waiting, has_index, migrate):
    app = make_app()
    with ThreadPoolExecutor(1) as thread, closing(connect(database_url)) as caller:
        app.dispatch(Echo(), connection=caller)
        migrating = thread.submit(app.migrate)
        [(builder,)] = wait_until(lambda: waiting("CREATE INDEX"))
        run_sql(database_url, f"SELECT pg_terminate_backend({builder})")
        with pytest.raises(DatabaseUnavailable):
            migrating.result()
    [(half_built,)] = run_sql(database_url, INDEXES.format("NOT indisvalid"))
    assert not has_index()

    assert migrate().exit_code == 0
    assert (half_built,) in run_sql(database_url, INDEXES.format("indisvalid"))
    assert has_index()
