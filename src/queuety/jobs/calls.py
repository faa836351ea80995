"""The job class behind a `@job` function. Each of its instances is one call."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter, Signature
from typing import Any, ClassVar, TypeAlias

from queuety.errors import OptionError
from queuety.jobs.job import Job
from queuety.jobs.keywords import KEYWORDS, stored_options, unknown_keyword
from queuety.jobs.signatures import accepts
from queuety.serialization import Arguments
from queuety.support import checks
from queuety.support.annotations import signature

Call: TypeAlias = tuple[list[Any], dict[str, Any]]

_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


class FunctionCall(Job, Arguments):
    """What middleware and fakes get as `job`. Its attributes are the arguments."""

    _names_suffice: ClassVar[bool]  # every parameter is required and positional

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        cls = type(self)
        parameters = cls._signature.parameters
        if cls._names_suffice and len(args) == len(parameters) and not kwargs:
            vars(self).update(zip(parameters, args, strict=True))
            return
        try:
            bound = cls._signature.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{cls.__qualname__}(): {error}") from None
        bound.apply_defaults()
        vars(self).update(bound.arguments)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__qualname__}({arguments})"


def call_class(
    function: Callable[..., Any],
    name: str | None,
    aliases: Iterable[str],
    options: Mapping[str, Any],
) -> type[FunctionCall]:
    """A job class that is named as the function is, and takes what it takes."""
    owner, declared = function.__qualname__, _signature_of(function)
    for keyword in options.keys() - KEYWORDS:
        raise unknown_keyword(owner, keyword)
    keywords = dict(options)
    for option in (*stored_options(options), "middleware"):
        if callable(compute := options.get(option)):
            keywords[option] = _given_arguments(f"{owner}.{option}", compute, declared)
    if options.get("failed") is not None:
        keywords["failed"] = _failed_hook(f"{owner}.failed", options["failed"], declared)
    body = {
        "__module__": function.__module__,
        "__qualname__": owner,
        "_function": staticmethod(function),
        "_signature": declared,
        "_names_suffice": all(
            each.kind in _POSITIONAL and each.default is each.empty
            for each in declared.parameters.values()
        ),
        "handle": run,
    }
    return type(function.__name__, (FunctionCall,), body, name=name, aliases=aliases, **keywords)


def call_class_of(target: object) -> type[FunctionCall] | None:
    """The class behind a `@job` function, even under another decorator."""
    cls = getattr(target, "_call_class", None)
    return cls if isinstance(cls, type) and issubclass(cls, FunctionCall) else None


def run(call: FunctionCall) -> Any:
    cls = type(call)
    if cls._names_suffice:
        return cls._function(*vars(call).values())
    args, kwargs = arguments_of(call)
    return cls._function(*args, **kwargs)


def arguments_of(call: FunctionCall) -> Call:
    """Defaults are left out, since a decorator may supply an argument only if it is not given."""
    return _spread(type(call)._signature, vars(call), with_defaults=False)


def _signature_of(function: Callable[..., Any]) -> Signature:
    """That of the outermost layer that does more than pass its arguments on."""

    def has_own(layer: Callable[..., Any]) -> bool:
        if not inspect.isfunction(layer):
            return False
        kinds = {each.kind for each in signature(layer, follow_wrapped=False).parameters.values()}
        is_declared = hasattr(layer, "__signature__")
        return is_declared or Parameter.KEYWORD_ONLY in kinds or kinds.isdisjoint(_VARIADIC)

    if inspect.ismethod(function):
        return signature(function)
    return signature(inspect.unwrap(function, stop=has_own), follow_wrapped=False)


def _spread(declared: Signature, values: Mapping[str, Any], *, with_defaults: bool = True) -> Call:
    """The arguments of a call, by position where they can be."""
    parameters = declared.parameters.values()
    keeps_places = with_defaults or any(
        values[each.name] for each in parameters if each.kind is Parameter.VAR_POSITIONAL
    )
    args: list[Any] = []
    kwargs: dict[str, Any] = {}
    for each in parameters:
        value = values[each.name]
        if each.kind is Parameter.VAR_POSITIONAL:
            args += value
        elif each.kind is Parameter.VAR_KEYWORD:
            kwargs |= value
        elif each.kind is Parameter.POSITIONAL_ONLY or (
            each.kind in _POSITIONAL and (keeps_places or each.default is each.empty)
        ):
            args.append(value)
        elif with_defaults or value is not each.default:
            kwargs[each.name] = value
    return args, kwargs


def _given_arguments(
    what: str, function: Callable[..., Any], declared: Signature, leading: int = 0
) -> Callable[..., Any]:
    """Turn a function of `leading` values and the job's arguments into one of the job and those."""
    blank: dict[object, object] = {Parameter.VAR_POSITIONAL: (), Parameter.VAR_KEYWORD: {}}
    sample = {name: blank.get(each.kind) for name, each in declared.parameters.items()}
    # By name if not by position, which suits `lambda order, **others`.
    for spread in (_spread, _spread_by_name):
        args, kwargs = spread(declared, sample)
        if accepts(function, leading + len(args), kwargs):
            break
    else:
        wanted = ["error"] * leading + list(declared.parameters)
        raise OptionError(f"the function for {what} must take ({', '.join(wanted)})")

    def adapted(call: FunctionCall, *first: object) -> Any:
        args, kwargs = spread(declared, vars(call))
        return function(*first, *args, **kwargs)

    return adapted


def _spread_by_name(declared: Signature, values: Mapping[str, Any]) -> Call:
    kwargs: dict[str, Any] = {}
    for name, each in declared.parameters.items():
        kwargs |= values[name] if each.kind is Parameter.VAR_KEYWORD else {name: values[name]}
    return [], kwargs


def _failed_hook(what: str, hook: Any, declared: Signature) -> Callable[..., Any]:
    """It takes (error) or (job, error), as for a class, or else the error and the arguments."""
    if not callable(hook):
        raise checks.refusal(what, "a function", hook)
    taken = signature(hook).parameters
    first = next(iter(taken), None)
    if first == "job" and len(taken) == 2:
        return hook  # type: ignore[no-any-return]
    if len(taken) == 1 and taken[str(first)].kind in _POSITIONAL:
        return hook  # type: ignore[no-any-return]
    if first in declared.parameters and first != "error":
        raise OptionError(f"the function for {what} must take the error first, then the arguments")
    adapted = _given_arguments(what, hook, declared, leading=1)

    async def awaited(call: FunctionCall, error: BaseException) -> Any:
        return await adapted(call, error)

    return awaited if inspect.iscoroutinefunction(hook) else adapted
