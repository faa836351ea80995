"""Every kind of connection that `connection=` takes, behind one blocking interface."""

import asyncio
import sqlite3
from contextlib import closing, contextmanager
from functools import partial
from inspect import isawaitable

import psycopg
import pymysql
import pytest
import sqlalchemy
from sqlalchemy.ext.asyncio import AsyncSession, async_scoped_session, async_sessionmaker
from sqlalchemy.ext.asyncio import create_async_engine as async_engine
from sqlalchemy.orm import Session, scoped_session, sessionmaker

from harness.databases import connect


class Lender:
    """`connection` is what a user would pass. Without `loop`, it is a blocking one."""

    def __init__(self, connection, execute, loop=None):
        self.connection = connection
        self._execute = execute
        self._loop = loop

    def execute(self, statement):
        self._finish(self._execute(statement))

    def commit(self):
        self._finish(self.connection.commit())

    def rollback(self):
        self._finish(self.connection.rollback())

    def call(self, target, method, *args, **kwargs):
        """`target.method(...)`, or its `a` twin if the connection needs that."""
        name = f"a{method}" if self._loop else method
        return self._finish(getattr(target, name)(*args, **kwargs))

    def dispatch(self, app, job, **options):
        return self.call(app, "dispatch", job, connection=self.connection, **options)

    def batch(self, app, jobs):
        return self.call(app, "batch", jobs, connection=self.connection)

    def send(self, builder):
        return self.call(builder.using(self.connection), "dispatch")

    def _finish(self, value):
        async def wait():
            return await value

        return self._loop.run(wait()) if isawaitable(value) else value


@contextmanager
def _driver(open_connection, url, autocommit):
    with closing(open_connection(url, autocommit)) as connection:
        yield Lender(connection, lambda statement: connection.cursor().execute(statement))


# Each is set up as far from the driver's defaults as its users commonly go.


def _sqlite3(url, autocommit):
    connection = connect(url)
    connection.row_factory = lambda cursor, row: dict(sqlite3.Row(cursor, row))
    connection.isolation_level = None if autocommit else ""
    return connection


def _psycopg(url, autocommit):
    rows = psycopg.rows.dict_row
    return psycopg.connect(
        url, autocommit=autocommit, row_factory=rows, cursor_factory=psycopg.RawCursor
    )


def _pymysql(url, autocommit):
    connection = connect(url)
    connection.cursorclass = pymysql.cursors.DictCursor
    connection.autocommit(autocommit)
    return connection


def _mysqlclient(url, autocommit):
    driver = pytest.importorskip("MySQLdb")
    login = sqlalchemy.make_url(url).translate_connect_args(username="user")
    return driver.connect(**login, autocommit=autocommit, charset="utf8mb4")


@contextmanager
def _async_psycopg(url, autocommit):
    with asyncio.Runner() as loop:
        rows = psycopg.rows.dict_row
        opening = psycopg.AsyncConnection.connect(url, autocommit=autocommit, row_factory=rows)
        connection = loop.run(opening)
        try:
            yield Lender(connection, connection.execute, loop)
        finally:
            loop.run(connection.close())


def _engine(create, driver, url, autocommit):
    address = sqlalchemy.make_url(url)
    address = address.set(drivername=f"{address.get_backend_name()}+{driver}")
    return create(address, **({"isolation_level": "AUTOCOMMIT"} if autocommit else {}))


@contextmanager
def _sqlalchemy(driver, opening, url, autocommit):
    engine = _engine(sqlalchemy.create_engine, driver, url, autocommit)
    with closing(opening(engine)) as connection:
        yield Lender(connection, lambda text: connection.execute(sqlalchemy.text(text)))
    engine.dispose()


@contextmanager
def _async_sqlalchemy(driver, opening, url, autocommit):
    engine = _engine(async_engine, driver, url, autocommit)
    with asyncio.Runner() as loop:
        connection = loop.run(opening(engine))
        try:
            yield Lender(connection, lambda text: connection.execute(sqlalchemy.text(text)), loop)
        finally:
            loop.run(connection.close())
            loop.run(engine.dispose())


def _scoped(engine):
    return scoped_session(sessionmaker(engine))


async def _async_session(engine):
    return AsyncSession(engine)


async def _async_scoped(engine):
    return async_scoped_session(async_sessionmaker(engine), scopefunc=lambda: "one scope")


async def _async_connection(engine):
    return await engine.connect()


_connection = sqlalchemy.Engine.connect

LENDERS = {
    "sqlite": {
        "sqlite3": partial(_driver, _sqlite3),
        "Session": partial(_sqlalchemy, "pysqlite", Session),
        "Connection": partial(_sqlalchemy, "pysqlite", _connection),
        "AsyncSession": partial(_async_sqlalchemy, "aiosqlite", _async_session),
    },
    "postgresql": {
        "psycopg": partial(_driver, _psycopg),
        "psycopg-async": _async_psycopg,
        "scoped_session": partial(_sqlalchemy, "psycopg", _scoped),
        "AsyncConnection": partial(_async_sqlalchemy, "psycopg", _async_connection),
        "async_scoped_session": partial(_async_sqlalchemy, "asyncpg", _async_scoped),
    },
    "mysql": {
        "PyMySQL": partial(_driver, _pymysql),
        "mysqlclient": partial(_driver, _mysqlclient),
        "Session": partial(_sqlalchemy, "pymysql", Session),
        "AsyncSession": partial(_async_sqlalchemy, "aiomysql", _async_session),
    },
}
