"""Finding a step's code by the name that a run has stored, which may be a former one."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterable
from typing import Any

from queuety.errors import OptionError, UnknownHandler
from queuety.jobs.names import import_name, importable_name, load
from queuety.support import checks

_aliases: dict[str, Any] = {}  # of two steps with one alias the later counts, as with jobs


def add_aliases(step: object, aliases: Iterable[str]) -> None:
    """An alias without a dot is a name in the step's own module."""
    if isinstance(aliases, str) or not isinstance(aliases, Iterable):
        raise checks.refusal("a step's aliases", "a list of its former names", aliases)
    for alias in aliases:
        name, alias = importable_name("a step", step), checks.name("an alias", alias)
        if "." not in alias:
            alias = f"{name.rpartition('.')[0]}.{alias}"
        if not all(part.isidentifier() for part in alias.split(".")[1:]):
            raise OptionError(f"an alias must be the step's former import name, not {alias!r}")
        _aliases[alias] = step


def load_step(name: str, roots: Collection[str]) -> Any:
    """Code that has this name now comes before a step that has it as an alias."""
    try:
        return _load_own(name, roots)
    except UnknownHandler:
        if name in _aliases:
            return _aliases[name]
        raise


def _load_own(name: str, roots: Collection[str]) -> Any:
    """A row must not be able to reach `os.system`, by its own name or through users' imports."""
    target, package = load(name, roots), name.partition(".")[0]
    is_own = package in roots or package not in sys.stdlib_module_names - {"__main__"}
    if is_own and hasattr(target, "__qualname__") and getattr(target, "__module__", None):
        if (present := import_name(target)) == name:
            return target
        # Its module says `old_name = new_name`. A plain import keeps the name, and does not count.
        is_renamed = present.rpartition(".")[2] != name.rpartition(".")[2]
        is_ours = present.partition(".")[0] in (package, *roots)
        if is_renamed and is_ours and load(present, roots) == target:
            return target
    raise UnknownHandler(f"no step is named {name!r}")
