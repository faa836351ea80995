"""One face for job classes, functions and named handlers: how to configure and call each."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Protocol

from queuety.errors import OptionError, PayloadError
from queuety.jobs import chunks
from queuety.jobs.calls import FunctionCall, run
from queuety.jobs.job import Job
from queuety.jobs.keywords import check_declared, keywords_of, stored_options, with_synonyms
from queuety.jobs.names import import_name
from queuety.jobs.options import ATTRIBUTE_OPTIONS, CheckedOptions, check_options
from queuety.jobs.retries import RetryRule
from queuety.jobs.secrets import Secrets, is_in_attempt, remember_marked
from queuety.jobs.signatures import accepts, method_accepts
from queuety.serialization import (
    Keyring,
    TypedResult,
    check_input,
    decode_job,
    decode_json,
    decode_payload,
    dump_job,
    encode_job,
    encode_result,
    has_secret_fields,
    is_encrypted,
)
from queuety.support import checks
from queuety.support.annotations import signature

USE_JOB = "to give a function its own arguments, decorate it with @job instead"


@dataclass
class HandlerCall:
    """What middleware gets as `job` when the work is a named handler."""

    name: str
    payload: dict[str, Any]


class Handler(Protocol):
    name: str
    is_async: bool
    takes_chunks: bool = False
    failed_hook: Callable[..., Any] | None = None
    retry_rule: RetryRule = RetryRule()
    secrets: Secrets | None = None

    @property
    def has_failed_hook(self) -> bool:
        return callable(self.failed_hook)

    def restore(self, payload: str) -> Any:
        """The job, as middleware and `call` take it."""

    def options(self, job: Any) -> CheckedOptions: ...

    def middleware(self, job: Any) -> Sequence[object]: ...

    def call(self, job: Any) -> Any: ...

    def call_many(self, jobs: list[Any]) -> Any:
        """For one that `takes_chunks`, in place of `call`."""
        raise TypeError(f"{self.name} takes its jobs one at a time")

    def call_alone(self, job: Any) -> Any:
        """Run one job, whichever way this takes them."""
        if not self.takes_chunks:
            return self.call(job)
        return chunks.once_returned(self.call_many([job]), partial(chunks.only_result, self.name))

    def call_failed(self, job: Any, error: BaseException) -> Any:
        return job.failed(error)

    def encode_result(self, result: object, max_bytes: int) -> str:
        encrypted = self.secrets and self.secrets.encode_result(result, max_bytes)
        return encrypted or encode_result(result, max_bytes)

    def decode_result(self, text: str) -> Any:
        return decode_json(text)

    def encode_step_result(self, result: object, max_bytes: int) -> str:
        """For the result of a job that is a step of a workflow."""
        return self.encode_result(result, max_bytes)

    def decode_step_result(self, text: str) -> Any:
        return self.decode_result(text)


class ClassHandler(Handler):
    _reads_attributes = ATTRIBUTE_OPTIONS
    secrets: Secrets

    def __init__(self, cls: type[Job], keyring: Keyring) -> None:
        self._keywords = keywords = keywords_of(cls)
        self.takes_chunks = chunks.takes_chunks(cls.__qualname__, cls, keywords)
        method = _handle_many_of(cls, keywords) if self.takes_chunks else _handle_of(cls)
        if "failed" not in keywords and not method_accepts(cls, "failed", 1):
            raise OptionError(f"{cls.__qualname__}.failed() must take one argument, the error")
        self.cls = cls
        self.name = checks.name("a job's name", names_of(cls)[0])
        self.aliases = names_of(cls)[1:]
        self.is_async = _is_async(cls.__qualname__, method)
        self.secrets = Secrets(keyring, method, takes_chunks=self.takes_chunks)
        self.failed_hook = keywords.get("failed", getattr(cls, "failed", None))
        self.retry_rule = RetryRule.of(cls.__qualname__, keywords)
        self._has_middleware = hasattr(cls, "middleware")
        if not callable(keywords.get("middleware")):
            middleware_list(self.name, keywords.get("middleware"))
        self._plan_options()

    def encode(self, job: Job, max_bytes: int, *, is_template: bool = False) -> str:
        return encode_job(job, max_bytes, self.secrets.keyring, is_template=is_template)

    @cached_property
    def has_secret_fields(self) -> bool:
        return has_secret_fields(self.cls)

    def check_input(self, payload: dict[str, Any], max_bytes: int) -> dict[str, Any]:
        """Check a payload that a person wrote, refusing any key that the job would ignore."""
        return check_input(self.cls, payload, max_bytes)

    def restore(self, payload: str) -> Job:
        if not (self.has_secret_fields or is_encrypted(payload)):
            return decode_job(self.cls, payload)
        job = decode_job(self.cls, self.secrets.decrypt(payload))
        if is_in_attempt():  # it may have been queued before its field became secret
            remember_marked(dump_job(job))
        return job

    def has_fixed_options(self, job: Job) -> bool:
        """Whether its options are those that every job of its class has."""
        attributes = getattr(job, "__dict__", ())
        return not self._computes_options and self._attribute_names.isdisjoint(attributes)

    def options(self, job: Job) -> CheckedOptions:
        if self.has_fixed_options(job):
            return self._fixed_options
        attributes = getattr(job, "__dict__", ())
        names = self._attribute_names.intersection(attributes).union(self._class_attributes)
        given = {name: getattr(job, name) for name in names}
        given |= {name: compute(job) for name, compute in self._option_functions.items()}
        return self._fixed_options | check_declared(self.cls.__qualname__, given)

    def middleware(self, job: Job) -> Sequence[object]:
        if "middleware" in self._keywords:
            declared = self._keywords["middleware"]
            return (
                middleware_list(self.name, declared(job)) if callable(declared) else declared or ()
            )
        if not self._has_middleware:
            return ()
        declared = job.middleware
        return middleware_list(self.name, declared() if callable(declared) else declared)

    def call(self, job: Job) -> Any:
        return job.handle()

    def call_many(self, jobs: list[Job]) -> Any:
        return self.cls.handle_many(jobs)  # type: ignore[attr-defined]

    def call_failed(self, job: Job, error: BaseException) -> Any:
        if hook := self._keywords.get("failed"):
            return hook(job, error) if accepts(hook, 2) else hook(error)
        return job.failed(error)

    def encode_step_result(self, result: object, max_bytes: int) -> str:
        return self._result.encode_exactly(result, max_bytes, self.secrets.keyring)

    def decode_step_result(self, text: str) -> Any:
        return self._result.decode(text)

    @cached_property
    def _result(self) -> TypedResult:
        return TypedResult(self.cls.handle, signature(self.cls.handle).return_annotation)

    def _plan_options(self) -> None:
        """Work out once whatever does not depend on the job."""
        stored = stored_options(self._keywords)
        fixed = {name: value for name, value in stored.items() if not callable(value)}
        self._fixed_options = check_declared(self.cls.__qualname__, fixed)
        if self.takes_chunks:
            self._fixed_options.setdefault("chunk_size", chunks.DEFAULT_SIZE)
        if self.has_failed_hook:
            self._fixed_options["has_failed_hook"] = True
        self._option_functions = {name: stored[name] for name in stored.keys() - fixed.keys()}
        self._attribute_names = self._reads_attributes - with_synonyms(set(stored))
        self._class_attributes = [name for name in self._attribute_names if hasattr(self.cls, name)]
        self._computes_options = bool(self._option_functions or self._class_attributes)


class FunctionHandler(ClassHandler):
    _reads_attributes = frozenset()  # its attributes are arguments, whatever their names

    def __init__(self, cls: type[FunctionCall], keyring: Keyring) -> None:
        super().__init__(cls, keyring)
        self.secrets = Secrets(keyring, cls._function)
        self.is_async = _is_async(cls.__qualname__, cls._function)
        self._result = TypedResult(cls._function, cls._signature.return_annotation)

    def call(self, job: Any) -> Any:
        return run(job)

    def encode_result(self, result: object, max_bytes: int) -> str:
        """One that does not fit its type is still kept, as JSON, for the job's record to show."""
        typed = self._result.encode(result, max_bytes, self.secrets.keyring)
        return typed or super().encode_result(result, max_bytes)

    def decode_result(self, text: str) -> Any:
        return self._result.decode(text)


class NamedHandler(Handler):
    secrets: Secrets

    def __init__(
        self, name: str, target: Any, options: Mapping[str, object], keyring: Keyring
    ) -> None:
        self.name = checks.name("a handler's name", name)
        self.target = target
        # Checked before `config` makes us build it.
        _function_of(name, target, many=chunks.takes_chunks(name, target, {}))
        config = self._instance().config if hasattr(target, "config") else {}
        config = config() if callable(config) else config
        if not isinstance(config, Mapping):
            raise checks.refusal(f"{name}.config()", "a dict of options", config)
        declared = {**config, **options}
        self.takes_chunks = chunks.takes_chunks(f"handler {name!r}", target, declared)
        function = _function_of(name, target, many=self.takes_chunks)
        self.is_async = _is_async(name, function)
        self.secrets = Secrets(keyring, function, takes_chunks=self.takes_chunks)
        self._middleware = middleware_list(name, declared.pop("middleware", None))
        self.retry_rule = RetryRule.of(name, declared)
        stored = {key: value for key, value in declared.items() if key not in RetryRule._fields}
        self._options = check_options(stored, declared_by=name)
        if self.takes_chunks:
            self._options.setdefault("chunk_size", chunks.DEFAULT_SIZE)

    @property
    def has_secret_fields(self) -> bool:
        return self.secrets.in_dict

    def restore(self, payload: str) -> HandlerCall:
        decoded = decode_payload(self.secrets.decrypt(payload))
        if not isinstance(decoded, dict):
            raise PayloadError(f"the payload of {self.name!r} is not a JSON object")
        if self.secrets.in_dict and is_in_attempt():
            remember_marked(self.secrets.marked_dict(decoded))
        return HandlerCall(self.name, decoded)

    def options(self, job: object) -> CheckedOptions:
        return self._options

    def middleware(self, job: HandlerCall) -> Sequence[object]:
        return self._middleware

    def call(self, job: HandlerCall) -> Any:
        instance = self._instance()
        return getattr(instance, "handle", instance)(job.payload)

    def call_many(self, jobs: list[HandlerCall]) -> Any:
        instance = self._instance()
        return getattr(instance, "handle_many", instance)([job.payload for job in jobs])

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


def _handle_of(cls: type[Job]) -> Callable[..., Any]:
    if not callable(getattr(cls, "handle", None)):
        raise OptionError(f"{cls.__qualname__} has no handle() method")
    if not method_accepts(cls, "handle", 0):
        raise OptionError(
            f"{cls.__qualname__}.handle() must take no arguments: give them to the constructor"
        )
    return cls.handle


def _handle_many_of(cls: type[Job], keywords: Mapping[str, Any]) -> Any:
    if not chunks.has_many_method(cls):
        raise OptionError(
            f"{cls.__qualname__}.handle_many() must be a classmethod "
            "that takes one argument, the list of jobs"
        )
    middleware = keywords.get("middleware", getattr(cls, "middleware", None))
    if not isinstance(middleware, list | tuple | None):
        raise OptionError(
            f"the middleware of {cls.__qualname__} wraps handle_many(), so it cannot depend on "
            "one job: give it as a list, as in middleware=[...]"
        )
    return cls.handle_many  # type: ignore[attr-defined]


def _function_of(name: str, target: Any, *, many: bool = False) -> Callable[..., Any]:
    is_class, method = isinstance(target, type), "handle_many" if many else "handle"
    function: object = getattr(target, method, None if is_class else target)
    if not callable(function):
        raise OptionError(
            f"handler {name!r} must be a function, or a class with handle(payload), not {target!r}"
        )
    if is_class and not accepts(target, 0):
        raise OptionError(f"handler {name!r} is built with no arguments, yet needs some")
    if not (method_accepts(target, method, 1) if is_class else accepts(function, 1)):
        argument = "the list of payloads" if many else f"the payload; {USE_JOB}"
        raise OptionError(f"handler {name!r} must take one argument, {argument}")
    return function


def _is_async(name: str, function: Callable[..., Any]) -> bool:
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise OptionError(f"{name} yields, so calling it would run none of its code")
    return any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))
