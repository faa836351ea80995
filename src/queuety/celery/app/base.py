"""`Celery`."""

from __future__ import annotations

import os
import pkgutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from importlib import import_module
from typing import Any
from zoneinfo import ZoneInfo

from queuety import ConfigurationError, Queuety
from queuety.app.loading import AppHolder
from queuety.celery import result, signals
from queuety.celery.app import registry
from queuety.celery.app.settings import Settings
from queuety.celery.app.task import Task
from queuety.celery.canvas import Signature, signature
from queuety.celery.runtime import current, database, messages, sending, workers
from queuety.celery.runtime.discovery import import_related
from queuety.celery.runtime.vocabulary import check_app_arguments

__all__ = ["Celery"]

Packages = Iterable[str] | Callable[[], Iterable[str]] | None


class Celery(AppHolder):
    """A project's settings and tasks. Give its module to `queuety work --app`."""

    Task: Any = Task

    def __init__(
        self,
        main: str | None = None,
        *,
        broker: str | None = None,
        backend: str | None = None,
        include: Iterable[str] | None = None,
        task_cls: type | str | None = None,
        config_source: object = None,
        namespace: str | None = None,
        set_as_current: bool = True,
        strict_typing: bool = True,
        changes: dict[str, Any] | None = None,
        **settings: Any,
    ) -> None:
        self.main, self.strict_typing = main, strict_typing
        self.conf: Any = Settings()
        self.tasks = registry.Tasks(self)
        self.control = _Control(self)
        self.loader = _Loader(self)
        self.on_after_configure = signals.Signal("on_after_configure")
        self.on_after_finalize = signals.Signal("on_after_finalize")
        self._to_discover: list[tuple[Packages, str | None]] = []
        self._is_configured = self._is_finalized = False
        check_app_arguments(settings)
        given = {"broker_url": broker, "result_backend": backend, "include": include, **settings}
        self.conf.update({name: value for name, value in given.items() if value is not None})
        self.conf.update(changes or {})
        if task_cls:
            self.Task = pkgutil.resolve_name(task_cls) if isinstance(task_cls, str) else task_cls
        if config_source:
            self.config_from_object(config_source, namespace=namespace)
        if set_as_current:
            self.set_current()
        database.follow_django()

    def set_current(self) -> None:
        """Make this the app that `current_app` and shared tasks mean."""
        current.chosen[:] = [self]

    set_default = set_current

    def config_from_object(
        self, obj: object, silent: bool = False, force: bool = False, namespace: str | None = None
    ) -> None:
        """Read settings from a module, an object, a dict, or the import name of one."""
        if silent and isinstance(obj, str):
            name, obj = obj, {}
            with suppress(ImportError, AttributeError):
                obj = pkgutil.resolve_name(name)
        self.conf._read_from(obj, namespace)
        if force:
            self.conf._load()

    def config_from_envvar(self, variable: str, silent: bool = False, force: bool = False) -> None:
        """`config_from_object`, with the import name that this environment variable holds."""
        if name := os.environ.get(variable):
            self.config_from_object(name, silent, force)
        elif not silent:
            raise ConfigurationError(f"set {variable} to the name of a module of Celery settings")

    @property
    def current_task(self) -> Any:
        """The task that is running here, or None."""
        return current.task()

    def now(self) -> datetime:
        """The time, in the app's time zone."""
        return datetime.now(ZoneInfo(workers.time_zone(self)))

    def autodiscover_tasks(
        self, packages: Packages = None, related_name: str | None = "tasks", force: bool = False
    ) -> None:
        """Have workers import each package's `tasks` module. The default is Django's apps."""
        self._to_discover.append((packages, related_name))
        if force and (packages is not None or database.installed_apps()):
            self._discover()

    def task(self, function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
        """Make a function a task of this app."""
        if function is None:
            return lambda decorated: registry.declare(decorated, options, self)
        return registry.declare(function, options, self)

    def register_task(self, task: Any) -> Any:
        """Add a task that is written as a class with a `run` method."""
        return self.tasks.register(task)

    def send_task(self, name: str, args: Any = None, kwargs: Any = None, **options: Any) -> Any:
        """Send a task by name. It need not be known here, and is never run eagerly."""
        self._announce_configured()
        call = messages.call_of(name, args, kwargs, options)
        if call.options.keys().isdisjoint(("link", "link_error")):
            return sending.send(self, call)
        from queuety.celery.runtime import canvases

        return canvases.send(self, Signature(name, call.args, call.kwargs, call.options))

    def signature(self, *args: Any, **options: Any) -> Signature:
        """A call of one of this app's tasks, to make later."""
        return signature(*args, app=self, **options)

    def AsyncResult(self, id: str) -> result.AsyncResult:
        """The result of the task with that id."""
        return result.AsyncResult(id, app=self)

    def add_periodic_task(
        self,
        schedule: object,
        sig: Signature,
        args: Any = (),
        kwargs: Any = None,
        name: str | None = None,
        **options: Any,
    ) -> str:
        """Add an entry to `beat_schedule`, and give its name."""
        call = signature(sig).clone(args, kwargs, **options)
        name = name or workers.schedule_name(repr(call))
        entry = {key: call[key] for key in ("task", "args", "kwargs", "options")}
        self.conf.beat_schedule = {**self.conf.beat_schedule, name: {**entry, "schedule": schedule}}
        return name

    def finalize(self) -> None:
        """Import every task, and send `on_after_configure` and `on_after_finalize`, once."""
        if self._is_finalized:
            return
        self._is_finalized = True
        for names in (self.conf.imports, self.conf.include):
            for name in [names] if isinstance(names, str) else names:
                import_module(name)
        self._discover()
        self._announce_configured()
        self.on_after_finalize.send(self)

    def _announce_configured(self) -> None:
        """A process that only sends tasks hears of it too, since a receiver may change settings."""
        if not self._is_configured:
            self._is_configured = True
            self.on_after_configure.send(self, source=self.conf)

    def _queue(self) -> Queuety:
        return workers.listening(database.queue())

    def _load_app(self, url: str | None) -> Queuety:
        self.set_current()
        queue = database.queue(url)
        self.finalize()
        workers.set_up(self, queue)
        return queue

    def _discover(self) -> None:
        while self._to_discover:
            packages, related_name = self._to_discover.pop(0)
            names = packages() if callable(packages) else packages
            for package in database.installed_apps().values() if names is None else names:
                import_related(package, related_name)

    def __repr__(self) -> str:
        return f"<Celery {self.main}>"


class _Control:
    def __init__(self, app: Celery) -> None:
        self._app = app

    def revoke(self, task_id: Any, terminate: bool = False, *, signal: object = None) -> None:
        """Revoke one task, or a list of them."""
        for each in task_id if isinstance(task_id, list | tuple | set) else [task_id]:
            self._app.AsyncResult(each).revoke(terminate)


class _Loader:
    def __init__(self, app: Celery) -> None:
        self._app = app

    def import_default_modules(self) -> None:
        """Import every task, so that `app.tasks` is complete."""
        self._app.finalize()
