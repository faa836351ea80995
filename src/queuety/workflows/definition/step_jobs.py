"""Checking the parts of a workflow, so that nothing bad ever reaches the database."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from inspect import isasyncgenfunction, isgeneratorfunction
from itertools import count
from typing import TYPE_CHECKING, Any

from queuety.errors import OptionError, UnknownHandler
from queuety.jobs import tags
from queuety.jobs.calls import call_class_of
from queuety.jobs.chunks import CHUNK_OPTIONS
from queuety.jobs.drafts import make_draft, merged_options
from queuety.jobs.names import importable_name, load
from queuety.jobs.options import check_options
from queuety.support import checks
from queuety.support.annotations import signature
from queuety.workflows.plan import Kind, Step, Work
from queuety.workflows.prefixes import STEP_PREFIX
from queuety.workflows.steps import code

if TYPE_CHECKING:
    from queuety.core import Core


def draft_work(
    core: Core, target: Any, given: Mapping[str, object], parameters: Sequence[str] = ("state",)
) -> Work:
    """What the step or its workflow says wins, then the class, then the settings."""
    name = _checked_name(target)
    step = _instance(name, target)
    function = code.function_of(step)
    if isgeneratorfunction(function) or isasyncgenfunction(function):
        raise OptionError(f"the step {name} yields, so calling it would run none of its code")
    try:
        signature(function).bind(*parameters)
    except TypeError:
        raise OptionError(f"the step {name} must take ({', '.join(parameters)})") from None
    declared, own = code.options_of(name, step), check_options(given, declared_by=name)
    if "tag_fields" in declared or "tag_fields" in own:
        raise OptionError(f"the step {name} has no payload for tag_fields to name: give it tags")
    options = merged_options(declared, own, "{}", tags.inherited())
    if options.get("unique") or options.get("unique_for"):
        raise OptionError(f"the step {name} cannot be unique: give the run an idempotency_key")
    for option in filter(options.__contains__, CHUNK_OPTIONS):
        raise OptionError(f"the step {name} cannot have {option}: it takes one run's state")
    if code.has_failed_hook(step):
        options["has_failed_hook"] = True
    handler = checks.name("a step's import name", STEP_PREFIX + name)
    job = make_draft(handler, "{}", options, core.settings.max_attempts)
    job.refuse_debounce("a workflow's step")
    return Work(job, options.get("cost_units", 1))


def name_steps(steps: Sequence[Step]) -> None:
    """A step without a name gets that of its function, signal or kind, numbered if it is taken."""
    taken: set[str] = set()
    for step in steps:
        if step.name in taken:
            raise OptionError(f"two steps are named {step.name!r}")
        if step.name:
            taken.add(step.name)
    for step in steps:
        if not step.name:
            stem = _natural_name(step)[: checks.MAX_NAME_LENGTH - 10]
            names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
            step.name = next(name for name in names if name not in taken)
            taken.add(step.name)
    for position, step in enumerate(steps):
        if step.on_timeout and step.on_timeout not in taken:
            raise OptionError(
                f"on_timeout goes to {step.on_timeout!r}, and no step has that name "
                f"(they are: {', '.join(one.name for one in steps)})"
            )
        earlier = [one.name for one in steps[:position]] if step.target else []
        if step.target and step.target not in earlier:
            raise OptionError(
                f"repeat_until goes back to {step.target!r}, and no earlier step has that name "
                f"(they are: {', '.join(earlier) or 'none'})"
            )


def _natural_name(step: Step) -> str:
    if step.kind in (Kind.THEN, Kind.FOR_EACH):
        return step.work[0].job.handler.rpartition(".")[2]
    if step.kind is Kind.RUN_WORKFLOW and step.child:
        return step.child.name
    return step.signal or step.kind.value


def _checked_name(target: Any) -> str:
    name = importable_name("a step", target)
    if call_class_of(target):
        raise OptionError(
            f"{name} is a job, whose options a step would ignore: a step is a plain function of "
            "the state, which may call it"
        )
    try:
        if load(name, ()) == target:
            return name
    except UnknownHandler:
        pass
    raise OptionError(f"a worker that imports {name} would not get this step, {target!r}")


def _instance(name: str, target: Any) -> Any:
    if not isinstance(target, type):
        return target
    if not hasattr(target, "handle"):
        raise OptionError(f"the step {name} has no handle(state) method")
    try:
        signature(target).bind()
    except TypeError:
        raise OptionError(f"the step {name} is built with no arguments, yet needs some") from None
    return target()
