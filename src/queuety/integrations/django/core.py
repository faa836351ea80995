"""An app that follows Django: to its database, into its transactions, and through its tests."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING, Any, TypeVar, cast

from asgiref.sync import sync_to_async
from django.core.exceptions import ImproperlyConfigured
from django.db import connections
from msgspec.structs import replace

from queuety import ConfigurationError, OptionError, Queuety, UnknownHandler
from queuety.core import Core
from queuety.dispatch.outbox import Outbox
from queuety.integrations.django import testing
from queuety.integrations.django.configuration import IN_MEMORY, read_configuration, url_of
from queuety.integrations.django.connections import FreshConnections, in_transaction
from queuety.integrations.django.lending import LentConnection
from queuety.jobs.handlers import Handler
from queuety.jobs.names import load
from queuety.jobs.registry import Registry
from queuety.settings import Settings
from queuety.urls import DatabaseUrl

if TYPE_CHECKING:
    from queuety.jobs.attempts import Assignment
    from queuety.store.store import Store

T = TypeVar("T")


def create_app() -> Queuety:
    configuration = read_configuration()
    database, has_url = connections[configuration.alias], "database_url" in configuration.settings
    try:
        # The real URL comes below, because a database in memory would be refused here.
        app = Queuety(**{"database_url": "queuety.db", **configuration.settings})
        url = app._core.settings.database_url if has_url else url_of(database)
    except (ConfigurationError, OptionError) as error:
        raise ImproperlyConfigured(f"QUEUETY: {error}") from None
    if url is None:
        raise ImproperlyConfigured(
            f"DATABASES[{database.alias!r}] is not SQLite, PostgreSQL or MySQL: "
            "give QUEUETY another DATABASE, or a DATABASE_URL"
        )
    app._core = DjangoCore(app, replace(app._core.settings, database_url=url), database)
    return app


def core_of(app: Queuety) -> DjangoCore:
    return cast(DjangoCore, app._core)


class DjangoCore(Core):
    def __init__(self, app: Queuety, settings: Settings, database: Any) -> None:
        super().__init__(app, settings, ())
        self.registry = _RegistryWithTasks()
        self.outbox = _Outbox(self)
        self.find_connection = self._open_transaction
        self.surroundings.append(self._surround)
        self._database = database  # the connection of the thread that runs tests
        self._real_name = self._name = database.settings_dict["NAME"]
        self._url = _url_if_any(database)
        self._own_url = None if settings.database_url == self._url else settings.database_url
        self._homes = {settings.database_url}  # everywhere that following Django has led
        self._lent: LentConnection | None = None
        testing.before_dropping_or_cloning(database, self.close)

    @property
    def alias(self) -> str | None:
        """Which of `DATABASES` the queue is in, other than as a guest during tests."""
        return self._database.alias if self._is_hosted() and not self._own_url else None

    @property
    def store(self) -> Store:
        if testing.is_under_way():
            self._protect_real_queue()
        lent = self.lent_connection()
        return lent.store if lent else super().store

    def close(self) -> None:
        super().close()
        if self._lent:
            self._lent.store.close()

    def check_may_spawn(self) -> None:
        if testing.is_under_way() or (self.alias and self._url == IN_MEMORY):
            raise ConfigurationError(
                "a worker's processes cannot use Django's test database, or one in memory: "
                "run the jobs with app.flush()"
            )

    def follow_migrate(self, alias: str, *, was_flush: bool) -> None:
        is_test = testing.is_under_way()
        if alias == self._database.alias and (self._is_hosted() or not is_test):
            self.app.migrate()
            if was_flush and is_test:
                testing.empty_tables(self._database, self.settings.table_prefix)

    def _is_hosted(self) -> bool:
        """Whether the queue is in Django's database now."""
        self._follow_test_runner()
        return self.settings.database_url == self._url

    def _follow_test_runner(self) -> None:
        """It renames the database in place, and sends no signal."""
        if (name := self._database.settings_dict["NAME"]) != self._name:
            self._name, self._url, self._lent = name, _url_if_any(self._database), None
        # The runner knows nothing of a DATABASE_URL, so that queue moves into its test database.
        home = self._url if testing.is_under_way() else self._own_url or self._url
        if home and self.settings.database_url in self._homes - {home}:
            self._homes.add(home)
            self.reconfigure(replace(self.settings, database_url=home))

    def _protect_real_queue(self) -> None:
        if self._is_hosted():
            testing.check_access(self._database, self._real_name)
        elif self.settings.database_url == self._own_url:
            raise ConfigurationError(
                f"a test must not use the real queue ({self._own_url}), and Django's test database "
                "cannot hold one: use app.fake(), queuety_app or scratch_database"
            )

    def lent_connection(self) -> LentConnection | None:
        if not self._is_hosted():
            return None
        if self._url != IN_MEMORY and not testing.needs_lending(self._database):
            return None
        self._lent = self._lent or LentConnection(self._open_store(), self._database)
        return self._lent

    def _open_transaction(self) -> object:
        databases = connections.all(initialized_only=True)
        atomic = {database.alias: database for database in databases if in_transaction(database)}
        if atomic and self.alias not in atomic:
            elsewhere = self._own_url or self.settings.database_url
            raise OptionError(
                f"this is inside a transaction on Django's {min(atomic)!r} database, which a job "
                f"cannot join, since the queue is in another ({elsewhere}). "
                "Dispatch from transaction.on_commit(...), or at once with connection=False"
            )
        return atomic.get(self.alias or "")

    def _surround(self, job: Assignment) -> AbstractContextManager[object]:
        lent = self.lent_connection()
        return lent.attempt() if lent else FreshConnections()


def _url_if_any(database: Any) -> DatabaseUrl | None:
    with suppress(OptionError):  # no matter, if the queue has a DATABASE_URL
        return url_of(database)
    return None


class _Outbox(Outbox):
    _core: DjangoCore

    def _transaction(self, connection: object) -> object:
        chosen, lent = super()._transaction(connection), self._core.lent_connection()
        is_lent = lent and getattr(chosen, "connection", False) is lent.database.connection
        return None if is_lent else chosen  # what is written on that one joins it anyway

    async def awaited(self, connection: Any, send: Callable[[object], T]) -> T:
        if connection is not None and not hasattr(connection, "ensure_connection"):
            return await super().awaited(connection, send)
        return await sync_to_async(send)(connection)  # on the ORM's thread, in its transaction


class _RegistryWithTasks(Registry):
    """A function under `django.tasks`' decorator is a handler too, named by its path."""

    def resolve(self, name: str) -> Handler:
        try:
            return super().resolve(name)
        except UnknownHandler:
            with suppress(ImportError):  # before Django 6
                from queuety.integrations.django import tasks

                tasks.register(load(name, self.roots))
            if handler := self.cached(name):
                return handler
            raise
