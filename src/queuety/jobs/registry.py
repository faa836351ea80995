"""The handlers and job classes that one app knows."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeAlias

from queuety.errors import ConfigurationError, OptionError, UnknownHandler
from queuety.jobs.calls import FunctionCall, call_class_of
from queuety.jobs.handlers import ClassHandler, FunctionHandler, Handler, NamedHandler, names_of
from queuety.jobs.job import Job, is_runnable, job_classes
from queuety.jobs.names import import_name, load
from queuety.serialization import Keyring
from queuety.support import checks

# Makes the handler of a name, such as a workflow step's, importing only from the given packages.
# It may give a job class instead.
HandlerFactory: TypeAlias = Callable[[str, Collection[str]], Handler | type[Job] | None]


class Registry:
    def __init__(self, factories: Sequence[HandlerFactory], keyring: Keyring) -> None:
        self.keyring = keyring
        self.factories = factories
        self.roots: set[str] = set()  # the top-level packages a row may make us import from
        self._by_name: dict[str, Handler] = {}
        self._by_class: dict[type[Job], ClassHandler] = {}

    def register(self, name: str, target: Any, options: Mapping[str, object]) -> None:
        if isinstance(target, type) and issubclass(target, Job):
            raise OptionError(
                f"{target.__name__} is a job class and needs no registration; "
                f"to name it, write class {target.__name__}(Job, name={name!r})"
            )
        if call_class_of(target):
            raise OptionError(
                f"{target.__name__} is a job and needs no registration; "
                f"to name it, write @job(name={name!r})"
            )
        handler = NamedHandler(name, target, options, self.keyring)
        earlier = self._by_name.get(name)
        if isinstance(earlier, NamedHandler) and _origin(earlier.target) != _origin(target):
            raise OptionError(f"handler {name!r} is registered already: {_origin(earlier.target)}")
        self._by_name[name] = handler

    def discover(self, package: str) -> None:
        import pkgutil  # slow to import, and few apps need it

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
            kind = FunctionHandler if issubclass(cls, FunctionCall) else ClassHandler
            handler = kind(cls, self.keyring)  # type: ignore[arg-type]
            self._by_class[cls] = handler
            self._by_name.setdefault(handler.name, handler)
        return handler

    def cached(self, name: str) -> Handler | None:
        return self._by_name.get(name)

    def find(self, name: str) -> Handler | None:
        """The handler of that name, among what is imported already."""
        if name not in self._by_name:
            # Of two classes with one name the later counts: it replaced the earlier.
            for cls in reversed(job_classes()):
                if name in names_of(cls):
                    self._by_name[name] = self.of_class(cls)
                    break
        return self._by_name.get(name)

    def resolve(self, name: str) -> Handler:
        """The handler of that name, importing its module if we may."""
        if handler := self.find(name):
            return handler
        for factory in self.factories:
            if made := factory(name, self.roots):
                handler = self.of_class(made) if isinstance(made, type) else made
                self._by_name[name] = handler
                return handler
        loaded = None
        with suppress(UnknownHandler):
            loaded = load(name, self.roots)
        loaded = call_class_of(loaded) or loaded
        if isinstance(loaded, type) and issubclass(loaded, Job) and is_runnable(loaded):
            self._by_name[name] = self.of_class(loaded)
        if handler := self.find(name):
            return handler
        raise UnknownHandler(f"no job class or handler is named {name!r}")

    def handlers(self) -> list[Handler]:
        classes = [cls for cls in job_classes() if not cls.__module__.startswith("queuety.")]
        known = {handler.name: handler for handler in map(self.of_class, classes)}
        named = {name: h for name, h in self._by_name.items() if isinstance(h, NamedHandler)}
        return sorted([*known.values(), *named.values()], key=lambda handler: handler.name)


def _origin(target: Any) -> str:
    """The same for a script that is both run and imported, or a module that is reloaded."""
    return import_name(target if hasattr(target, "__qualname__") else type(target))
