"""A step's own code: a function, or an instance of a class with `handle`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from queuety.errors import OptionError
from queuety.jobs.handlers import middleware_list
from queuety.jobs.options import ATTRIBUTE_OPTIONS, CheckedOptions, check_options
from queuety.support import checks


def instance_of(target: Any) -> Any:
    return target() if isinstance(target, type) else target


def function_of(step: Any) -> Callable[..., Any]:
    function: Callable[..., Any] = getattr(step, "handle", step)
    return function


def has_failed_hook(step: Any) -> bool:
    return callable(getattr(step, "failed", None))


def options_of(name: str, step: Any) -> CheckedOptions:
    """From attributes, as a job class gives them, or from `config()`, as a handler does."""
    declared = {option: getattr(step, option, None) for option in ATTRIBUTE_OPTIONS}
    if (tries := declared.pop("tries")) is not None:
        if declared["max_attempts"] is not None:
            raise OptionError(f"{name} has both tries and max_attempts")
        declared["max_attempts"] = checks.count(f"{name}.tries", tries)
    declared |= _config(name, step)
    declared.pop("middleware", None)
    return check_options(declared, declared_by=name)


def middleware_of(name: str, step: Any) -> Sequence[object]:
    return middleware_list(name, _said(step, "middleware") or _config(name, step).get("middleware"))


def _config(name: str, step: Any) -> Mapping[str, Any]:
    config = _said(step, "config") or {}
    if not isinstance(config, Mapping):
        raise checks.refusal(f"{name}.config()", "a dict of options", config)
    return config


def _said(step: Any, attribute: str) -> Any:
    found = getattr(step, attribute, None)
    return found() if callable(found) else found
