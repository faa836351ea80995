"""An app that follows Django: to its database, into its transactions, and through its tests."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

from asgiref.sync import sync_to_async
from django.core.exceptions import ImproperlyConfigured
from django.db import connections
from msgspec.structs import replace

from queuety import ConfigurationError, OptionError, Queuety, UnknownHandler
from queuety.config.settings import Settings
from queuety.config.urls import DatabaseUrl
from queuety.core import Core
from queuety.dispatch.dispatcher import Dispatcher
from queuety.integrations.django import testing
from queuety.integrations.django.configuration import (
    IN_MEMORY,
    driver_options,
    read_configuration,
    url_of,
)
from queuety.integrations.django.connections import FreshConnections, in_transaction
from queuety.integrations.django.shared_connection import SharedConnection
from queuety.jobs.handlers import Handler
from queuety.jobs.names import load
from queuety.jobs.registry import Registry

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
        super().__init__(app, settings, (), app._core.extensions)
        self.registry = _RegistryWithTasks(self.registry.factories, self.registry.keyring)
        self.dispatcher = _Dispatcher(self)
        self.find_connection = self._open_transaction
        self.attempt_contexts.append(self._attempt_context)
        self._database = database  # the connection of the thread that runs tests
        self._real_name = self._name = database.settings_dict["NAME"]
        self._url = _url_if_any(database)
        self._own_url = None if settings.database_url == self._url else settings.database_url
        self._homes = {settings.database_url}  # everywhere that following Django has led
        self._shared: SharedConnection | None = None
        testing.before_dropping_or_cloning(database, self.close)

    @property
    def alias(self) -> str | None:
        """Which of `DATABASES` the queue is in, other than as a guest during tests."""
        return self._database.alias if self._is_hosted() and not self._own_url else None

    @property
    def store(self) -> Store:
        if testing.is_under_way():
            self._protect_real_queue()
        shared = self.shared_connection()
        return shared.store if shared else super().store

    def close(self) -> None:
        super().close()
        if self._shared:
            self._shared.store.close()

    def _open_store(self) -> Store:
        store = super()._open_store()
        if self.settings.database_url == self._url:
            store.dialect.framework_options = partial(driver_options, self._database)
        return store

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
            self._name, self._url, self._shared = name, _url_if_any(self._database), None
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

    def shared_connection(self) -> SharedConnection | None:
        if not self._is_hosted():
            return None
        if self._url != IN_MEMORY and not testing.needs_shared_connection(self._database):
            return None
        self._shared = self._shared or SharedConnection(self._open_store(), self._database)
        return self._shared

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

    def _attempt_context(self, job: Assignment) -> AbstractContextManager[object]:
        shared = self.shared_connection()
        return shared.attempt() if shared else FreshConnections()


def _url_if_any(database: Any) -> DatabaseUrl | None:
    with suppress(OptionError):  # no matter, if the queue has a DATABASE_URL
        return url_of(database)
    return None


class _Dispatcher(Dispatcher):
    _core: DjangoCore

    def _transaction(self, connection: object) -> object:
        chosen, shared = super()._transaction(connection), self._core.shared_connection()
        is_shared = shared and getattr(chosen, "connection", False) is shared.database.connection
        return None if is_shared else chosen  # what is written on that one joins it anyway

    def _may_use_other_threads(self) -> bool:
        return self._core.shared_connection() is None

    def can_submit(self, connection: object) -> bool:
        return connection is False and self._may_use_other_threads()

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
