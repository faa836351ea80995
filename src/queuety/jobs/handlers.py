"""One face for job classes and named handlers: how to encode, configure and call each."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from queuety import checks
from queuety.errors import OptionError, PayloadError
from queuety.jobs.job import Job
from queuety.jobs.names import import_name
from queuety.jobs.options import COMMON_OPTIONS, CheckedOptions, check_options
from queuety.jobs.payloads import decode_job, decode_json, encode_job
from queuety.jobs.signatures import accepts, method_accepts


@dataclass
class HandlerCall:
    """What middleware gets as `job` when the work is a named handler."""

    name: str
    payload: dict[str, Any]


class Handler(Protocol):
    name: str
    is_async: bool
    has_failed_hook: bool

    def restore(self, payload: str) -> Any:
        """The job, as middleware and `call` take it."""

    def options(self, job: Any) -> CheckedOptions: ...

    def middleware(self, job: Any) -> Sequence[object]: ...

    def call(self, job: Any) -> Any: ...


class ClassHandler:
    def __init__(self, cls: type[Job]) -> None:
        if not callable(getattr(cls, "handle", None)):
            raise OptionError(f"{cls.__qualname__} has no handle() method")
        if not method_accepts(cls, "handle", 0):
            raise OptionError(
                f"{cls.__qualname__}.handle() must take no arguments: give them to the constructor"
            )
        if not method_accepts(cls, "failed", 1):
            raise OptionError(f"{cls.__qualname__}.failed() must take one argument, the error")
        self.cls = cls
        self.name = checks.name("a job's name", names_of(cls)[0])
        self.is_async = _is_async(cls.__qualname__, cls.handle)
        self.has_failed_hook = callable(getattr(cls, "failed", None))
        self._has_middleware = hasattr(cls, "middleware")
        self._class_options = [name for name in _CLASS_OPTIONS if hasattr(cls, name)]
        self._is_plain = not (self._class_options or self.has_failed_hook)

    def encode(self, job: Job, max_bytes: int) -> str:
        return encode_job(job, max_bytes)

    def restore(self, payload: str) -> Job:
        return decode_job(self.cls, payload)

    def options(self, job: Job) -> CheckedOptions:
        attributes = getattr(job, "__dict__", ())
        if self._is_plain and _CLASS_OPTIONS.isdisjoint(attributes):
            return {}
        names = _CLASS_OPTIONS.intersection(attributes).union(self._class_options)
        given = {name: getattr(job, name) for name in names}
        if "tries" in given:
            if given.get("max_attempts") is not None:
                raise OptionError(f"{self.cls.__qualname__} has both tries and max_attempts")
            if (tries := given.pop("tries")) is not None:
                given["max_attempts"] = checks.count(f"{self.cls.__qualname__}.tries", tries)
        options = check_options(given, declared_by=self.cls.__qualname__) if given else {}
        if self.has_failed_hook:
            options["has_failed_hook"] = True
        return options

    def middleware(self, job: Job) -> Sequence[object]:
        if not self._has_middleware:
            return ()
        declared = job.middleware
        return middleware_list(self.name, declared() if callable(declared) else declared)

    def call(self, job: Job) -> Any:
        return job.handle()


class NamedHandler:
    has_failed_hook = False

    def __init__(self, name: str, target: Any, options: Mapping[str, object]) -> None:
        self.name = checks.name("a handler's name", name)
        self.target = target
        self.is_async = _is_async(name, _function_of(name, target))
        config = self._instance().config if hasattr(target, "config") else {}
        config = config() if callable(config) else config
        if not isinstance(config, Mapping):
            raise checks.refusal(f"{name}.config()", "a dict of options", config)
        declared = {**config, **options}
        self._middleware = middleware_list(name, declared.pop("middleware", None))
        self._options = check_options(declared, declared_by=name)

    def restore(self, payload: str) -> HandlerCall:
        decoded = decode_json(payload)
        if not isinstance(decoded, dict):
            raise PayloadError(f"the payload of {self.name!r} is not a JSON object")
        return HandlerCall(self.name, decoded)

    def options(self, job: object) -> CheckedOptions:
        return self._options

    def middleware(self, job: HandlerCall) -> Sequence[object]:
        return self._middleware

    def call(self, job: HandlerCall) -> Any:
        instance = self._instance()
        return getattr(instance, "handle", instance)(job.payload)

    def _instance(self) -> Any:
        return self.target() if isinstance(self.target, type) else self.target


def names_of(cls: type[Job]) -> list[str]:
    """The name a job class is stored under, then its aliases."""
    own = vars(cls)
    return [own.get("_queuety_name") or import_name(cls), *own.get("_queuety_aliases", ())]


def middleware_list(owner: str, declared: object) -> Sequence[object]:
    if declared is None:
        return ()
    if not isinstance(declared, list | tuple):
        raise checks.refusal(f"the middleware of {owner}", "a list", declared)
    for layer in declared:
        if isinstance(layer, type):
            raise OptionError(
                f"the middleware of {owner} holds the class {layer.__name__}; "
                f"give an instance, {layer.__name__}(...)"
            )
        if not (hasattr(layer, "handle") or hasattr(layer, "ahandle") or callable(layer)):
            raise OptionError(
                f"{layer!r} in the middleware of {owner} is not a middleware: "
                "give an object with handle(job, next), or a function of those two"
            )
    return declared


def _function_of(name: str, target: Any) -> Callable[..., Any]:
    is_class = isinstance(target, type)
    function: object = getattr(target, "handle", None if is_class else target)
    if not callable(function):
        raise OptionError(
            f"handler {name!r} must be a function, or a class with handle(payload), not {target!r}"
        )
    if is_class and not accepts(target, 0):
        raise OptionError(f"handler {name!r} is built with no arguments, yet needs some")
    if not (method_accepts(target, "handle", 1) if is_class else accepts(function, 1)):
        raise OptionError(f"handler {name!r} must take one argument, the payload")
    return function


def _is_async(name: str, function: Callable[..., Any]) -> bool:
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise OptionError(f"{name} yields, so calling it would run none of its code")
    return any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))


_CLASS_OPTIONS = frozenset({*COMMON_OPTIONS, "tries"})
