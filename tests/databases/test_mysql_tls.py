"""A connection is never less safe than its URL or Django's settings ask, with either driver."""

import secrets
import ssl
from types import SimpleNamespace
from unittest.mock import Mock

import pymysql
import pytest

from harness.certificates import Authority
from harness.databases import run_sql
from harness.servers import MySQL
from queuety import DatabaseError, DatabaseUnavailable, Queuety
from tests.integrations.conftest import Project

pytestmark = pytest.mark.databases("mysql")

# The server's certificate is for "localhost". A client that asks for 127.0.0.1 finds another name.
NAMED, MISNAMED = "localhost", "127.0.0.1"


@pytest.fixture(scope="module")
def tls(tmp_path_factory, unavailable):
    if not MySQL.available():
        unavailable("this test starts a mysql server of its own: install one")
    folder = tmp_path_factory.mktemp("certificates")
    right, wrong = Authority(folder, "right"), Authority(folder, "wrong")
    cert, key = right.issue("client")
    server, plain = MySQL(durable=False), MySQL(durable=False)
    server.offer_tls(right.path, *right.issue(NAMED))
    plain.offer_no_tls()
    with server, plain:
        files = {"right": right.path, "wrong": wrong.path, "cert": cert, "key": key}
        yield SimpleNamespace(server=server, plain=plain, files=files)


@pytest.fixture(params=["pymysql", "mysqldb"])
def driver(request, database_kind):
    if request.param == "mysqldb":
        pytest.importorskip("MySQLdb")
    return request.param


def new_user(server, requirement="NONE"):
    user = f"u{secrets.token_hex(4)}"
    run_sql(
        server.url,
        f"CREATE USER {user}@localhost REQUIRE {requirement}",
        f"GRANT ALL ON *.* TO {user}@localhost",
    )
    return user


def read_stats(tls, driver, query, *, host=MISNAMED, requirement="NONE", server=None):
    server = server or tls.server
    login = f"{new_user(server, requirement)}@{host}:{server.port}"
    with Queuety(f"mysql+{driver}://{login}/queuety?{query.format(**tls.files)}") as app:
        return app.stats()


def assert_refused(cause, *arguments, **options):
    with pytest.raises(DatabaseError, match=f"(?i)queuety\\?.*: .*({cause})") as refusal:
        read_stats(*arguments, **options)
    assert not isinstance(refusal.value, DatabaseUnavailable)


def test_every_way_to_ask_for_tls_encrypts(tls, driver, subtests):
    for query in [
        "ssl=true",
        "ssl-mode=REQUIRED",
        "ssl_mode=required",
        "ssl_disabled=false&ssl=1",
        "ssl_verify_cert=false",
        "ssl_ca={wrong}&ssl_verify_cert=false",
        "ssl_ca={right}&ssl_check_hostname=false",
    ]:
        with subtests.test(query):
            assert read_stats(tls, driver, query, requirement="SSL")["pending"] == 0


def test_a_client_certificate(tls, driver):
    query = "ssl_cert={cert}&ssl_key={key}&ssl_verify_cert=false"

    assert read_stats(tls, driver, query, requirement="X509")["pending"] == 0


def test_tls_can_be_turned_off(tls, driver, subtests):
    for query in ["ssl=false", "ssl_disabled=true", "ssl-mode=DISABLED"]:
        with subtests.test(query):
            assert read_stats(tls, driver, query)["pending"] == 0
            assert_refused("access denied", tls, driver, query, requirement="SSL")


@pytest.mark.skipif(pymysql.VERSION < (1, 2), reason="it encrypts only when asked to")
def test_tls_is_used_where_it_is_not_turned_off(tls, database_kind):
    assert read_stats(tls, "pymysql", "ssl_disabled=false", requirement="SSL")["pending"] == 0


def test_the_wrong_authority_is_refused(tls, driver, subtests):
    for query in [
        "ssl_ca={wrong}",
        "ssl_ca={wrong}&ssl_verify_cert=true",
        "ssl_ca={wrong}&ssl_verify_identity=true",
        "ssl_ca={wrong}&ssl_check_hostname=false",
        "ssl-ca={wrong}&ssl-mode=VERIFY_CA",
        "ssl_ca={wrong}&ssl=true",
        "ssl_verify_cert=true",  # the system's authorities
        "ssl_verify_identity=true",
        "ssl_mode=VERIFY_IDENTITY",
    ]:
        with subtests.test(query):
            assert_refused("certificate", tls, driver, query)


def test_the_servers_name_is_checked_when_asked(tls, driver, subtests):
    for query in [
        "ssl_ca={right}&ssl_verify_identity=true",
        "ssl_ca={right}&ssl_verify_cert=true&ssl_check_hostname=true",
        "ssl_ca={right}&ssl_mode=VERIFY_IDENTITY",
    ]:
        with subtests.test(query):
            assert_refused("certificate", tls, driver, query)


def test_the_right_authority_is_accepted(tls, database_kind, subtests):
    for host, query in [
        (NAMED, "ssl_ca={right}"),
        (NAMED, "ssl_ca={right}&ssl_verify_identity=true"),
        (MISNAMED, "ssl_ca={right}&ssl_verify_cert=true"),
        (MISNAMED, "ssl_ca={right}&ssl_mode=VERIFY_CA"),
    ]:
        with subtests.test(query):
            assert read_stats(tls, "pymysql", query, host=host, requirement="SSL")["pending"] == 0


def test_a_server_without_tls_is_refused(tls, driver, subtests):
    assert read_stats(tls, driver, "ssl_mode=PREFERRED", server=tls.plain)["pending"] == 0
    for query in ["ssl=true", "ssl_mode=REQUIRED", "ssl_ca={right}", "ssl_verify_cert=true"]:
        with subtests.test(query):
            assert_refused("SSL|TLS", tls, driver, query, server=tls.plain)


@pytest.mark.parametrize(("query", "loads"), [("", 0), ("ssl_verify_cert=true", 1)])
def test_an_outage_does_not_load_certificates_for_each_try(
    database_kind, dead_address, monkeypatch, query, loads
):
    monkeypatch.setattr(
        ssl, "create_default_context", load := Mock(wraps=ssl.create_default_context)
    )

    with Queuety(f"mysql://ann@{dead_address}/queuety?{query}") as app:
        for _ in range(3):
            with pytest.raises(DatabaseUnavailable):
                app.stats()

    assert load.call_count == loads


def test_options_that_make_no_sense_are_named(tls, driver, subtests):
    for query, cause in [
        ("ssl_mode=SAFE", "ssl_mode"),
        ("ssl_verify_cert=perhaps", "perhaps"),
        ("ssl_verify=true", "ssl_verify"),
        ("ssl_ca=/no/such.pem", "/no/such.pem"),
    ]:
        with subtests.test(query):
            assert_refused(cause, tls, driver, query)


@pytest.mark.parametrize("authority", ["right", "wrong"])
def test_django_and_the_queue_agree(tls, driver, authority, monkeypatch):
    project = Project(tls.server.url, monkeypatch)
    project.database["USER"] = new_user(tls.server, "SSL")
    ca = str(tls.files[authority])
    if driver == "pymysql":
        monkeypatch.setenv("TEST_DJANGO_PYMYSQL", "1")
        project.database["OPTIONS"] = {"ssl_ca": ca, "ssl_verify_cert": True}
    else:
        project.database["OPTIONS"] = {"ssl": {"ca": ca}}
    script = """
from django.db import connection
from queuety.integrations.django import app
for connect in (connection.ensure_connection, app.stats):
    try:
        connect()
        print("connected")
    except Exception as error:
        print("refused" if "certificate" in str(error).lower() else error)
"""

    said = project.python("-c", script).stdout.split()

    assert said == ["connected" if authority == "right" else "refused"] * 2
