"""Options that are given as keywords of a class, or of `@job`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from queuety.errors import OptionError
from queuety.jobs.options import ATTRIBUTE_OPTIONS, COMMON_OPTIONS, Options, check_options
from queuety.jobs.retries import ErrorTypes, RetryRule
from queuety.jobs.signatures import accepts
from queuety.support import checks
from queuety.support.annotations import annotations_of, signature


class JobKeywords(Options[Callable[..., Any]], total=False):
    """The keywords of `@job` and of a job class. A function in place of a value computes it."""

    tries: int | Callable[..., int | None] | None
    middleware: Sequence[object] | Callable[..., Sequence[object]] | None
    failed: Callable[..., object] | None
    retry_on: ErrorTypes | None
    give_up_on: ErrorTypes | None


KEYWORDS = frozenset(JobKeywords.__annotations__)
_ALSO_ATTRIBUTES = ATTRIBUTE_OPTIONS | {"middleware", "failed"}
_SYNONYMS = {"tries": "max_attempts", "max_attempts": "tries"}


def take_keywords(cls: type, after: type, given: dict[str, Any]) -> None:
    """Move our keywords from `given` to the class. `after` is the base that was given them.

    One that a later base names in its own `__init_subclass__` is left for that base.
    """
    later_bases = cls.__mro__[cls.__mro__.index(after) + 1 : -1]
    hooks = [vars(base).get("__init_subclass__") for base in later_bases]
    theirs = {name for hook in filter(None, hooks) for name in signature(hook.__func__).parameters}
    ours = {name: given.pop(name) for name in list(given) if name in KEYWORDS - theirs}
    if ours:
        _check(cls.__qualname__, ours)
        # Kept in the class's own dict, which dataclass(slots=True) copies to its replacement.
        cls._queuety_keywords = ours  # type: ignore[attr-defined]


def unknown_keyword(owner: str, keyword: str) -> OptionError:
    known = KEYWORDS | {"name", "aliases"}
    return OptionError(f"{owner}: {checks.unknown('option', keyword, known)}")


def keywords_of(cls: type) -> dict[str, Any]:
    """Those in force. A subclass overrides one with a keyword, or with an attribute or a field."""
    keywords: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        own = vars(base).get("_queuety_keywords", {})
        attributes = _ALSO_ATTRIBUTES & {*vars(base), *annotations_of(base)} if keywords else ()
        for name in with_synonyms({*own, *attributes}):
            keywords.pop(name, None)
        keywords |= own
    return keywords


def with_synonyms(names: set[str]) -> set[str]:
    return names | {_SYNONYMS[name] for name in names & _SYNONYMS.keys()}


def check_declared(owner: str, declared: Mapping[str, object]) -> dict[str, Any]:
    """`check_options` for a class or a function, which may spell `max_attempts` as `tries`."""
    options = dict(declared)
    if (tries := options.pop("tries", None)) is not None:
        if options.get("max_attempts") is not None:
            raise OptionError(f"{owner} has both tries and max_attempts")
        options["max_attempts"] = checks.count(f"{owner}.tries", tries)
    return check_options(options, declared_by=owner)


def stored_options(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are worked out at dispatch, and travel with the job."""
    return {name: keywords[name] for name in (*COMMON_OPTIONS, "tries") if name in keywords}


def _check(owner: str, keywords: Mapping[str, Any]) -> None:
    RetryRule.of(owner, keywords)
    stored = stored_options(keywords)
    check_declared(owner, {name: value for name, value in stored.items() if not callable(value)})
    for name, value in {**stored, "middleware": keywords.get("middleware")}.items():
        if callable(value) and not accepts(value, 1):
            raise OptionError(f"the function for {owner}.{name} must take one argument, the job")
    if (hook := keywords.get("failed")) is not None and not (accepts(hook, 2) or accepts(hook, 1)):
        raise checks.refusal(f"{owner}.failed", "a function of (job, error) or (error)", hook)
