"""The handlers and job classes that one app knows."""

from __future__ import annotations

import pkgutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any

from queuety import checks
from queuety.errors import ConfigurationError, OptionError, UnknownHandler
from queuety.jobs.handlers import ClassHandler, Handler, NamedHandler, names_of
from queuety.jobs.job import Job
from queuety.jobs.names import import_name, load

# Handlers named "kind:...", each kind with its `function(name, roots)` that makes them.
_KINDS = {"step": "queuety.workflows.handler:StepHandler"}


class Registry:
    def __init__(self) -> None:
        self.roots: set[str] = set()  # the top-level packages a row may make us import from
        self._by_name: dict[str, Handler] = {}
        self._by_class: dict[type[Job], ClassHandler] = {}

    def register(self, name: str, target: Any, options: Mapping[str, object]) -> None:
        if isinstance(target, type) and issubclass(target, Job):
            raise OptionError(
                f"{target.__name__} is a job class and needs no registration; "
                f"to name it, write class {target.__name__}(Job, name={name!r})"
            )
        handler = NamedHandler(name, target, options)
        earlier = self._by_name.get(name)
        if isinstance(earlier, NamedHandler) and _origin(earlier.target) != _origin(target):
            raise OptionError(f"handler {name!r} is registered already: {_origin(earlier.target)}")
        self._by_name[name] = handler

    def discover(self, package: str) -> None:
        checks.name("the package to discover", package)
        try:
            module = import_module(package)
        except ModuleNotFoundError as error:
            raise ConfigurationError(f"cannot discover {package!r}: {error}") from error
        self.roots.add(package.partition(".")[0])
        for found in pkgutil.iter_modules(getattr(module, "__path__", ())):
            if found.name != "__main__":
                self.discover(f"{package}.{found.name}")

    def of_class(self, cls: type[Job]) -> ClassHandler:
        handler = self._by_class.get(cls)
        if handler is None:
            handler = self._by_class[cls] = ClassHandler(cls)
            self._by_name.setdefault(handler.name, handler)
        return handler

    def cached(self, name: str) -> Handler | None:
        return self._by_name.get(name)

    def find(self, name: str) -> Handler | None:
        """The handler of that name, among what is imported already."""
        if name not in self._by_name:
            # Of two classes with one name the later counts: it replaced the earlier.
            for cls in reversed(list(_job_classes(Job))):
                if name in names_of(cls):
                    self._by_name[name] = self.of_class(cls)
                    break
        return self._by_name.get(name)

    def resolve(self, name: str) -> Handler:
        """The handler of that name, importing its module if we may."""
        if handler := self.find(name):
            return handler
        if (kind := name.partition(":")[0]) in _KINDS:
            self._by_name[name] = pkgutil.resolve_name(_KINDS[kind])(name, self.roots)
            return self._by_name[name]
        loaded = None
        with suppress(UnknownHandler):
            loaded = load(name, self.roots)
        if isinstance(loaded, type) and issubclass(loaded, Job) and hasattr(loaded, "handle"):
            self._by_name[name] = self.of_class(loaded)
        if handler := self.find(name):
            return handler
        raise UnknownHandler(f"no job class or handler is named {name!r}")

    def handlers(self) -> list[Handler]:
        classes = [cls for cls in _job_classes(Job) if not cls.__module__.startswith("queuety.")]
        known = {handler.name: handler for handler in map(self.of_class, classes)}
        named = {name: h for name, h in self._by_name.items() if isinstance(h, NamedHandler)}
        return sorted([*known.values(), *named.values()], key=lambda handler: handler.name)


def _job_classes(base: type[Job]) -> Iterator[type[Job]]:
    for cls in base.__subclasses__():
        if hasattr(cls, "handle"):
            yield cls
        yield from _job_classes(cls)


def _origin(target: Any) -> str:
    """The same for a script that is both run and imported, or a module that is reloaded."""
    return import_name(target if hasattr(target, "__qualname__") else type(target))
