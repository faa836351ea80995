"""Tags: what they may be, and which of them a new job gets."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, TypeAlias

from queuety.errors import OptionError
from queuety.jobs.context import running_job
from queuety.support import checks

MOST_TAGS = 20
MAX_NAME_LENGTH = 50
MAX_VALUE_LENGTH = 200  # with a name, it fits an indexed column

Tags: TypeAlias = dict[str, str | int]
GivenTags: TypeAlias = Mapping[str, str | int | None]  # None takes an inherited tag away

_NAME = re.compile(rf"\w[\w.:/-]{{0,{MAX_NAME_LENGTH - 1}}}")

block_tags: ContextVar[Tags | None] = ContextVar("queuety_tags", default=None)


@contextmanager
def tagged(**tags: str | int | None) -> Iterator[None]:
    """Give these tags to every job that is dispatched inside the block. None removes a tag."""
    token = block_tags.set(combined(inherited(), check_tags("tags", tags)))
    try:
        yield
    finally:
        block_tags.reset(token)


def inherited() -> Tags | None:
    """Those of the innermost `tagged` block, or else of the running job."""
    if (tags := block_tags.get()) is not None:
        return tags
    job = running_job.get()
    return job.tags if job else None


def combined(*layers: GivenTags | None) -> Tags:
    """A later layer wins."""
    tags: dict[str, Any] = {}
    for layer in layers:
        if layer:
            tags |= layer
    if None in tags.values():
        tags = {name: value for name, value in tags.items() if value is not None}
    if len(tags) > MOST_TAGS:
        raise OptionError(f"a job can have at most {MOST_TAGS} tags, not {len(tags)}")
    return tags


def from_fields(names: Iterable[str], payload: Mapping[str, object], *, is_typed: bool) -> Tags:
    """Read from the payload as it is stored, where a secret is no text. A null gives no tag.

    A typed payload has all of its fields, so a name that it lacks is a mistake.
    """
    tags = {}
    for name in names:
        if is_typed and name not in payload:
            raise OptionError(f"tag_fields: {checks.unknown('field', name, payload)}")
        if (value := _check_value(name, payload.get(name))) is not None:
            tags[name] = value
    return tags


def check_tags(what: str, given: object) -> dict[str, str | int | None]:
    if not isinstance(given, Mapping):
        raise checks.refusal(what, "a dict of names and values", given)
    return {_check_name(name): _check_value(name, value) for name, value in given.items()}


def check_fields(what: str, given: object) -> tuple[str, ...]:
    names = [given] if isinstance(given, str) else given  # as when a tuple's comma is forgotten
    if not isinstance(names, list | tuple):
        raise checks.refusal(what, "a tuple of the names of payload fields", given)
    return tuple(map(_check_name, names))


def index_entry(name: str, value: str | int) -> str:
    """What a job is found by. A number is the same as its digits, and outer spaces do not count."""
    return f"{name}={value.strip() if isinstance(value, str) else value}"


def describe(tags: Tags) -> str:
    return ", ".join(f"{name}={value}" for name, value in tags.items())


def _check_name(name: object) -> str:
    if not (isinstance(name, str) and _is_name(name)):
        rule = f"1 to {MAX_NAME_LENGTH} letters, digits or underscores, with . : / - between them"
        raise checks.refusal("a tag's name", rule, name)
    return str.__str__(name)


@lru_cache(maxsize=256)
def _is_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def _check_value(name: str, value: object) -> str | int | None:
    """Blank text, as from a missing header, is as good as None."""
    if isinstance(value, str):
        if len(value) > MAX_VALUE_LENGTH:
            rule = f"at most {MAX_VALUE_LENGTH} characters long"
        elif not value.strip():
            return None
        elif checks.is_visible(value):
            return str.__str__(value)
        else:
            rule = "text with no invisible characters"
    elif isinstance(value, int) and not isinstance(value, bool):
        if -(2**63) <= value < 2**64:
            return int(value)
        raise OptionError(f"the tag {name!r} is a number of over 64 bits: give it as text")
    elif value is None:
        return None
    else:
        rule = "text or a whole number, and not a secret"
    raise checks.refusal(f"the tag {name!r}", rule, value)
