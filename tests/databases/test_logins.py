"""Wrong logins fail clearly, and no password is ever shown."""

import re
import traceback
from urllib.parse import quote, urlsplit

import pytest

from harness.databases import run_sql
from harness.servers import Postgres
from harness.waiting import wait_until
from queuety import DatabaseError, DatabaseUnavailable, Queuety, QueuetyError
from tests.store import store_jobs
from tests.store.store_jobs import Echo, Hold

pytestmark = pytest.mark.databases("postgresql", "mysql")

SECRET = "hunter2"
PASSWORD = f"{SECRET}@/#?:&{SECRET}"


def login(server, password=PASSWORD, **parts):
    address = f"app:{quote(password, safe='')}@127.0.0.1:{server.port}"
    return urlsplit(server.url)._replace(netloc=address, **parts).geturl()


def failure_of(url):
    with pytest.raises(QueuetyError) as failure, Queuety(url) as app:
        app.dispatch(Echo())
    assert SECRET not in "".join(traceback.format_exception(failure.value)) + repr(failure.value)
    return failure.value


def count_refusals(server):
    if isinstance(server, Postgres):
        return server.log.count("password authentication failed")
    return int(run_sql(server.url, "SHOW GLOBAL STATUS LIKE 'Aborted_connects'")[0][1])


def test_logins_right_wrong_and_changed(own_server, start_worker, diary):
    own_server.set_password("app", PASSWORD)
    url, wrong_password = login(own_server), login(own_server, f"not {SECRET}")

    for hopeless, cause in [
        (wrong_password, "authentication failed|Access denied"),
        (login(own_server, path="/misspelt"), "misspelt.*(does not exist|')"),
        (login(own_server, query=f"colour=red&password={SECRET}"), "colour|not a valid"),
        (login(own_server, query="connect_timeout=soon"), "soon"),
    ]:
        error = failure_of(hopeless)
        assert isinstance(error, DatabaseError) and not isinstance(error, DatabaseUnavailable)
        assert re.search(cause, str(error))

    refused = start_worker(store_jobs, database_url=wrong_password)
    worker = start_worker(store_jobs, "--log-level=debug", database_url=url)
    assert refused.wait() == 1
    assert "Traceback" not in refused.log

    with Queuety(own_server.url) as app, Queuety(url) as logged_in:
        held = logged_in.dispatch(Hold())
        diary.wait_for("holding")
        shown = [logged_in, held, *(process.cmdline() for process in worker.family())]

        # A login that has worked is waited for, and the result is kept meanwhile.
        own_server.set_password("app", "rotated")
        own_server.restart()
        diary.signal("go")
        diary.wait_for("released")
        refusals = count_refusals(own_server)
        wait_until(lambda: count_refusals(own_server) > refusals + 5)
        own_server.set_password("app", PASSWORD)

        assert app.get_handle(held.id).result(timeout=60) == "xx"
    assert SECRET not in repr(shown) + worker.log + refused.log


@pytest.mark.parametrize(
    "url",
    [
        f"{{}}://app:{SECRET}@{SECRET}@127.0.0.1/queue",
        f"{{}}://app:{SECRET}/{SECRET}@127.0.0.1/queue",
        f"{{}}://app:{SECRET}#{SECRET}@127.0.0.1/queue",
        f"{{}}:/app:{SECRET}@127.0.0.1/queue",
    ],
)
def test_a_malformed_url_is_refused_without_being_quoted(database_kind, url):
    assert isinstance(failure_of(url.format(database_kind)), ValueError)


def test_a_password_may_be_written_as_other_libraries_take_it(own_server):
    password = "[two] words+1"
    own_server.set_password("app", password)
    address = f"app:{password}@127.0.0.1:{own_server.port}"
    url = own_server.url.replace(urlsplit(own_server.url).netloc, address)

    with Queuety(url) as app:
        assert app.stats()["pending"] == 0
        assert "words" not in repr(app)


def test_the_app_needs_no_right_to_change_the_schema(database_kind, own_server, diary):
    with Queuety(own_server.url) as owner:
        owner.migrate()
    own_server.set_password("app", PASSWORD)
    rights = "SELECT, INSERT, UPDATE, DELETE"
    grants = {
        "postgresql": [
            "ALTER USER app NOSUPERUSER",
            f"GRANT {rights} ON ALL TABLES IN SCHEMA public TO app",
            "GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO app",
        ],
        "mysql": [
            "REVOKE ALL ON *.* FROM app@localhost",
            f"GRANT {rights} ON queuety.* TO app@localhost",
        ],
    }
    run_sql(own_server.url, *grants[database_kind])

    with Queuety(login(own_server)) as app:
        app.chain([app.pending(Echo()).unique().rate_limit(5, 1), Echo()]).dispatch()
        assert app.flush() == app.purge(days=0) == 2
