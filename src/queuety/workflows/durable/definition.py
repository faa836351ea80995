"""What `@durable` knows of a function: its names, its plan, and its arguments and result."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Coroutine, Iterable, Mapping
from functools import cached_property
from inspect import Parameter
from typing import Any

from queuety.errors import OptionError, UnknownHandler
from queuety.jobs import tags
from queuety.jobs.calls import FunctionCall, arguments_of
from queuety.jobs.drafts import make_draft, merged_options
from queuety.jobs.names import import_name, load
from queuety.jobs.options import CheckedOptions, check_options
from queuety.jobs.secrets import Secrets
from queuety.serialization import Keyring, TypedResult, decode_job
from queuety.support import checks
from queuety.support.annotations import signature
from queuety.workflows.plan import BUDGETS, Kind, Plan, Step, Work
from queuety.workflows.prefixes import TURN_PREFIX

TURN_ATTEMPTS = 10  # only a crash or a timeout repeats a turn; what the function raises is reported

_STEP_OPTIONS = ("queue", "priority", "max_attempts")
_OPTIONS = (
    *_STEP_OPTIONS,
    *(f"max_{budget}" for budget in BUDGETS),
    "must_complete_within",
    "share_budget",
)

_by_name: dict[str, Definition] = {}  # of two with one name the later counts, as with jobs


class Definition:
    def __init__(
        self,
        function: Callable[..., Coroutine[Any, Any, Any]],
        name: str | None,
        aliases: Iterable[str],
        version: int,
        options: Mapping[str, Any],
    ) -> None:
        self.function = function
        declared = _checked_signature(function)
        owner = function.__qualname__
        if isinstance(aliases, str):
            raise OptionError(f"the aliases of {owner} must be a list of names")
        self.name = checks.name(f"the name of {owner}", name or import_name(function))
        self.names = (self.name, *(checks.name("an alias", alias) for alias in aliases))
        checks.name(f"the name of {owner}", TURN_PREFIX + self.name)
        self.version = checks.count(f"{owner}.version", version, least=0)
        self._read_options(owner, options)
        self.result = TypedResult(function, declared.return_annotation)
        self.arguments: type[FunctionCall] = type(
            function.__name__,
            (FunctionCall,),
            {
                "__module__": function.__module__,
                "__qualname__": owner,
                "_function": staticmethod(function),
                "_signature": declared.replace(parameters=list(declared.parameters.values())[1:]),
                "_names_suffice": False,
            },
        )
        _by_name.update(dict.fromkeys(self.names, self))

    @cached_property
    def has_secret_result(self) -> bool:
        return Secrets(Keyring(), self.function).in_result

    def plan(self, inherited: CheckedOptions, given: CheckedOptions) -> Plan:
        """`inherited` are the options of its parent's steps, and `given` those of its dispatch."""
        options = {**inherited, **self._step_options, **given}
        # Its steps and children inherit the tags of the turn that calls them.
        for_turns = merged_options(options, {"max_attempts": TURN_ATTEMPTS}, "{}", tags.inherited())
        turn = make_draft(TURN_PREFIX + self.name, "{}", for_turns, TURN_ATTEMPTS)
        options.pop("tags", None)
        return Plan(
            self.name,
            [Step(Kind.DURABLE, work=[Work(turn, 0)], share_budget=self._shares_budget)],
            self._budgets,
            self._within,
            version=self.version,
            step_options=options,
            tags=for_turns.get("tags", {}),
        )

    def call(self, run: object, arguments: str) -> Coroutine[Any, Any, Any]:
        args, kwargs = arguments_of(decode_job(self.arguments, arguments))
        return self.function(run, *args, **kwargs)

    def _read_options(self, owner: str, options: Mapping[str, Any]) -> None:
        for option in options.keys() - _OPTIONS:
            known = (*_OPTIONS, "name", "aliases", "version")
            raise OptionError(f"{owner}: {checks.unknown('option', option, known)}")
        for_steps = {option: options.get(option) for option in _STEP_OPTIONS}
        self._step_options = check_options(for_steps, declared_by=owner)
        self._budgets = {
            budget: checks.count(f"{owner}.max_{budget}", most, least=0)
            for budget in BUDGETS
            if (most := options.get(f"max_{budget}")) is not None
        }
        self._shares_budget = checks.flag(
            f"{owner}.share_budget", options.get("share_budget", False)
        )
        self._within = options.get("must_complete_within")
        if self._within is not None:
            what = f"{owner}.must_complete_within"
            self._within = checks.duration(what, self._within, positive=True)


def definition_of(target: object) -> Definition | None:
    """The definition behind a `@durable` function, even under another decorator."""
    found = getattr(target, "_definition", None)
    return found if isinstance(found, Definition) else None


def find_definition(name: str, roots: Collection[str]) -> Definition:
    """The function of that name, importing its module if we may."""
    if name in _by_name:
        return _by_name[name]
    if found := definition_of(load(name, roots)):
        return found
    raise UnknownHandler(f"no durable function is named {name!r}")


def _checked_signature(function: Any) -> inspect.Signature:
    if isinstance(function, str):
        raise OptionError(f"give the function's name as a keyword: @durable(name={function!r})")
    if not inspect.isfunction(function):
        raise OptionError(f"@durable takes a function, not {function!r}")
    if not inspect.iscoroutinefunction(function):
        raise OptionError(
            f"{function.__qualname__} must be an `async def` that does not yield, "
            "since it awaits its steps. They may be plain functions"
        )
    declared = signature(function)
    first = next(iter(declared.parameters.values()), None)
    if first is None or first.kind > Parameter.POSITIONAL_OR_KEYWORD or first.name == "self":
        raise OptionError(f"{function.__qualname__} must take the run as its first argument")
    return declared
