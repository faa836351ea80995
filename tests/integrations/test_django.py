from contextlib import closing
from importlib.util import find_spec

import pytest

from harness.databases import connect
from harness.waiting import wait_until
from queuety import JobFailed, SchemaError

APP = "queuety.integrations.django:app"
NEAR = "cases.near_the_real_queue"
pytestmark = [
    pytest.mark.slow,
    pytest.mark.empty_database,  # `manage.py migrate` makes the tables
]
on_sqlite = pytest.mark.databases("sqlite")


def test_migrate_makes_the_tables_and_commands_use_them(project, make_app):
    project.settings["QUEUETY"] = {"TABLE_PREFIX": "jobs_", "max_attempts": 7}
    app = make_app(table_prefix="jobs_", auto_migrate=False)
    project.manage("migrate")
    assert app.jobs() == []

    project.manage("queuety", "dispatch", "shop.jobs.Place", "--payload", '{"item": "tea"}')
    listing = app.dispatch("shop.items", priority="low")
    project.manage("queuety", "work", "--burst", "--settings=project_settings")

    assert listing.result(0) == ["tea"]
    assert app.jobs(handler="shop.jobs.Place")[0].max_attempts == 7


def test_a_dispatch_joins_the_transaction(project):
    project.manage("migrate")

    assert "Ran 6 " in project.python("-m", "unittest", "cases.transactions.SameDatabase").stderr


@on_sqlite
@pytest.mark.parametrize("named_by", ["DATABASE", "DATABASE_URL"])
def test_a_queue_in_another_database_cannot_join(project, tmp_path, named_by):
    other = str(tmp_path / "other.db")
    project.settings["DATABASES"]["queue"] = {**project.database, "NAME": other}
    project.settings["QUEUETY"] = {named_by: "queue" if named_by == "DATABASE" else other}
    project.manage("migrate")

    assert "Ran 2 " in project.python("-m", "unittest", "cases.transactions.AnotherDatabase").stderr


def test_the_test_runner_leaves_the_real_database_alone(project, make_app):
    assert "Ran 26 " in project.manage("test", "cases.under_test_runner", "--noinput").stderr

    with pytest.raises(SchemaError):
        make_app(auto_migrate=False).stats()


def test_a_queue_at_a_url_moves_into_the_test_database(project, tmp_path):
    project.settings["QUEUETY"] = {"DATABASE_URL": str(real := tmp_path / "real.db")}

    assert "Ran 3 " in project.manage("test", f"{NEAR}.AtItsOwnUrl", "--noinput").stderr
    assert not real.exists()


@on_sqlite
@pytest.mark.parametrize("layout", ["shared", "own URL", "own URL and no DATABASES"])
def test_a_run_with_no_test_database_is_kept_from_the_queue(project, app, database_url, layout):
    app.migrate()
    if layout != "shared":
        project.settings["QUEUETY"] = {"DATABASE_URL": database_url}
        project.database["NAME"] += ".django"
    if layout.endswith("no DATABASES"):
        project.settings["DATABASES"] = {}

    assert "Ran 2 " in project.manage("test", f"{NEAR}.NoTestDatabase").stderr
    assert app.jobs() == []


@on_sqlite
def test_a_queue_at_a_url_is_migrated_and_used_outside_tests(project, app, database_url):
    project.settings["QUEUETY"] = {"DATABASE_URL": database_url, "AUTO_MIGRATE": False}
    project.settings["EMAIL_BACKEND"] = "django.core.mail.backends.locmem.EmailBackend"
    project.database["NAME"] += ".django"
    project.manage("migrate")
    script = """
import django.test
from django.core.mail import get_connection
from shop.jobs import Place
get_connection()  # which makes mail.outbox, as the test runner does
Place.dispatch("tea")
"""
    project.manage("shell", "-c", script)

    assert app.stats()["pending"] == 1


@pytest.mark.databases("sqlite", "postgresql")
def test_parallel_tests(project, tmp_path, database_kind):
    if database_kind == "sqlite":
        project.database["TEST"] = {"NAME": str(tmp_path / "test.db")}

    assert "Ran 26 " in project.manage("test", "cases.under_test_runner", "--parallel=2").stderr


@on_sqlite
def test_pytest_django(project, unavailable):
    if not find_spec("pytest_django"):
        unavailable("pytest-django is not installed")
    project.database["NAME"] = ":memory:"

    ran = project.python("-m", "pytest", "-p", "no:cacheprovider", "cases/under_pytest.py")

    assert "3 passed" in ran.stdout


def test_a_timeout_inside_atomic_blocks_rolls_back(project, app, start_worker):
    project.database["CONN_MAX_AGE"] = None
    project.manage("migrate")
    overruns = [app.dispatch("shop.jobs.Overrun", {"how": how}) for how in ("sleeping", "querying")]
    overruns.append(app.dispatch("shop.jobs.OverrunAsync"))
    start_worker(APP)

    for job in overruns:
        with pytest.raises(JobFailed, match="JobTimeout"):
            job.result(60)
    app.dispatch("shop.jobs.LeaveAtomicOpen").result(60)
    app.dispatch("shop.jobs.Place", {"item": "next"}).result(60)

    assert app.dispatch("shop.items").result(60) == ["next"]
    assert len(app.jobs(handler="shop.jobs.Place")) == 1


@pytest.mark.databases("postgresql", "mysql")
def test_a_connection_dropped_between_jobs(project, app, start_worker, database_url, database_kind):
    project.database["CONN_MAX_AGE"] = None
    project.manage("migrate")
    start_worker(APP)
    first = app.dispatch("shop.session").result(60)
    assert app.dispatch("shop.session").result(60) == first

    with closing(connect(database_url)) as connection:
        kill = {"postgresql": "SELECT pg_terminate_backend({}, 30000)", "mysql": "KILL {}"}
        connection.cursor().execute(kill[database_kind].format(first))
    job = app.dispatch("shop.session")

    assert job.result(60) != first
    assert app.job(job).errors == []


@pytest.mark.databases("postgresql")
@pytest.mark.parametrize("handler", ["shop.session", "shop.async_session"])
def test_a_connection_is_closed_after_its_job(project, app, start_worker, database_url, handler):
    project.manage("migrate")
    start_worker(APP, "--concurrency", 4)
    session = app.dispatch(handler).result(60)

    with closing(connect(database_url)) as connection:
        connection.autocommit = True
        query = "SELECT 1 FROM pg_stat_activity WHERE pid = %s"
        assert wait_until(lambda: not connection.execute(query, [session]).fetchall())


@on_sqlite
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"MAX_ATEMPTS": 1}, "max_atempts"),
        ({"DATABASE": "nowhere"}, "must be one of DATABASES: default"),
        ({"DISCOVER": "shop"}, "DISCOVER must be a list"),
    ],
)
def test_a_bad_setting_is_named(project, settings, message):
    project.settings["QUEUETY"] = settings

    last_line = project.manage("check", succeeds=False).stderr.splitlines()[-1]

    assert "ImproperlyConfigured" in last_line
    assert message in last_line
