"""The queue reaches its database as Django does, however `DATABASES` says it."""

import secrets

import pytest

from harness.databases import run_sql

pytestmark = [pytest.mark.slow, pytest.mark.empty_database]

DISPATCH = """
from django.db import transaction
from shop.jobs import Place, app
app.dispatch("shop.echo", {"text": "outside 🙂"})
with transaction.atomic():
    app.dispatch("shop.echo", {"text": "inside 🙂"})
    Place.dispatch("tea")  # no emoji: on MySQL, Django 4.2 cannot store one in its own tables
"""


@pytest.fixture(params=["mysqlclient", "PyMySQL"])
def either_driver(request, monkeypatch):
    if request.param == "PyMySQL":
        monkeypatch.setenv("TEST_DJANGO_PYMYSQL", "1")
    else:
        pytest.importorskip("MySQLdb")


def assert_shares_djangos_database(project, app):
    project.manage("migrate")
    project.manage("shell", "-c", DISPATCH)
    project.manage("queuety", "work", "--burst")

    assert app.stats()["completed"] == 3
    assert {job.result for job in app.jobs(handler="shop.echo")} == {"outside 🙂", "inside 🙂"}


def take_out_login(database):
    keys = {"NAME": "database", "USER": "user", "PASSWORD": "password", "HOST": "host"}
    return {name: database.pop(key) for key, name in (keys | {"PORT": "port"}).items()}


@pytest.mark.databases("mysql")
def test_an_option_file(project, app, either_driver, tmp_path):
    lines = [f"{name} = {value}" for name, value in take_out_login(project.database).items()]
    (tmp_path / "my.cnf").write_text("\n".join(["[client]", *lines, ""]))
    project.database["OPTIONS"] = {"read_default_file": str(tmp_path / "my.cnf")}

    assert_shares_djangos_database(project, app)


@pytest.mark.databases("mysql")
def test_options_win_and_the_init_command_runs(project, app, database_url):
    run_sql(database_url, "CREATE TABLE logins (session BIGINT)")
    project.database["OPTIONS"] = take_out_login(project.database) | {
        "init_command": "INSERT INTO logins VALUES (CONNECTION_ID())"
    }
    project.database |= {"NAME": "misspelt", "USER": "nobody", "PASSWORD": "wrong"}
    project.python("-c", "from queuety.integrations.django import app; app.stats()")

    assert run_sql(database_url, "SELECT * FROM logins")
    assert_shares_djangos_database(project, app)


@pytest.mark.databases("mysql")
def test_the_character_set_of_django_4(project, app):
    project.database["OPTIONS"] = {"charset": "utf8", "init_command": "SET sql_mode = ''"}

    assert_shares_djangos_database(project, app)


@pytest.mark.databases("postgresql", "mysql")
def test_a_backend_that_makes_up_its_parameters(project, app, tmp_path, monkeypatch, database_kind):
    """As those for cloud logins do."""
    (backend := tmp_path / "own_backend").mkdir()
    (backend / "base.py").write_text(f"""
from django.db.backends.{database_kind} import base
class DatabaseWrapper(base.DatabaseWrapper):
    def get_connection_params(self):
        return super().get_connection_params() | {{"user": {project.database["USER"]!r}}}
""")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    project.database |= {"ENGINE": "own_backend", "USER": "nobody"}

    assert_shares_djangos_database(project, app)


@pytest.fixture
def role(database_url):
    name = f"owner's {secrets.token_hex(4)}"
    run_sql(database_url, f'CREATE ROLE "{name}"', f'CREATE SCHEMA AUTHORIZATION "{name}"')
    yield name
    run_sql(database_url, f'DROP OWNED BY "{name}" CASCADE', f'DROP ROLE "{name}"')


@pytest.mark.databases("postgresql")
@pytest.mark.parametrize("through_pooler", [False, True])
def test_a_role_is_assumed(project, database_url, role, through_pooler, request):
    if through_pooler:
        project.database["PORT"] = request.getfixturevalue("pooler").port
    project.database["OPTIONS"] = {"assume_role": role}
    script = """
from queuety.integrations.django import app
app.dispatch("shop.items")
print(app.stats()["pending"])
"""

    assert project.python("-c", script).stdout == "1\n"

    owners = "SELECT DISTINCT schemaname, tableowner FROM pg_tables WHERE tablename LIKE 'queuety%'"
    assert run_sql(database_url, owners) == [(role, role)]


@pytest.mark.databases("sqlite")
def test_a_file_uri(project, app):
    project.database["NAME"] = (
        f"file:{project.database['NAME'].replace('queue', '%71ueue')}?mode=rwc"
    )

    assert_shares_djangos_database(project, app)
