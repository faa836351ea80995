"""Steps that are plain functions. Each is given a job class, as `@job` would."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any

from queuety.errors import OptionError, UnknownHandler
from queuety.jobs.calls import FunctionCall, call_class, call_class_of
from queuety.jobs.handlers import names_of
from queuety.jobs.job import job_classes
from queuety.jobs.names import importable_name
from queuety.workflows.prefixes import CALL_PREFIX
from queuety.workflows.steps.names import load_step


def class_of_function(function: Any) -> type[FunctionCall]:
    if not inspect.isfunction(function):
        raise OptionError(
            f"a step must be a function with its arguments, a Job or a PendingJob, not {function!r}"
        )
    return _class_of(function)


def class_named(name: str, roots: Collection[str]) -> type[FunctionCall]:
    function_name = name.removeprefix(CALL_PREFIX)
    for job in reversed(job_classes()):  # it may have been made a job, to be given aliases
        if issubclass(job, FunctionCall) and function_name in names_of(job):
            return job
    found = load_step(function_name, roots)
    if cls := call_class_of(found):  # it has been made a job since
        return cls
    if not inspect.isfunction(found):
        raise UnknownHandler(f"no step is named {name!r}")
    return _class_of(found)


@lru_cache(maxsize=4096)
def _class_of(function: Callable[..., Any]) -> type[FunctionCall]:
    name = importable_name("a step", function)
    try:
        is_found = load_step(name, ()) is function
    except UnknownHandler:
        is_found = False
    if not is_found:
        raise OptionError(
            f"a worker would not run {name} as a step: call it from a function of your own"
        )
    return call_class(function, CALL_PREFIX + name, (), {})
