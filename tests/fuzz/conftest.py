import psycopg
import pymysql
import pytest

from queuety import Queuety


@pytest.fixture
def queue(tmp_path):
    """An app on SQLite, which all the examples of one target share."""
    with Queuety(tmp_path / "queue.db", durability="normal") as app, app.activate():
        app.register("mirror", lambda payload: payload)
        app.migrate()
        yield app


@pytest.fixture
def passwords(monkeypatch):
    """The drivers open no socket. Each notes the password that it was given, and refuses it."""
    given = []

    def to_postgresql(**options):
        given.append(options.get("password"))
        raise psycopg.OperationalError("password authentication failed")

    def to_mysql(connection):
        given.append(connection.password)
        raise pymysql.OperationalError(1045, "Access denied")

    monkeypatch.setattr(psycopg.Connection, "connect", staticmethod(to_postgresql))
    monkeypatch.setattr(pymysql.connections.Connection, "connect", to_mysql)
    return given
