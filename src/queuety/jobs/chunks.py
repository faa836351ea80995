"""Jobs that run together, in one call of `handle_many`: which ones do, and what the call gives."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Collection, Mapping
from inspect import getattr_static, isawaitable
from typing import Any, NamedTuple

from queuety.errors import OptionError
from queuety.jobs.signatures import accepts
from queuety.support import checks
from queuety.support.digests import sha256_hex

CHUNK_OPTIONS = ("chunk_size", "chunk_wait", "chunk_key")
DEFAULT_SIZE = 100
DEFAULT_WAIT = 1.0
GATE_PREFIX = "~party:chunk/"  # that of a wait group, which a chunk's gate also is
MOST_JOBS = 10_000  # one transaction claims them all, and one records them


class Terms(NamedTuple):
    size: int
    wait: float


def gate_for(size: int, wait: float | None, kind: object) -> str:
    """Where the jobs of one `kind` gather. The key holds the terms, so a review reads no policy."""
    digest = sha256_hex(ascii(kind).encode())[:32]
    return f"{GATE_PREFIX}{size}/{DEFAULT_WAIT if wait is None else wait:.12g}/{digest}"


def is_chunk_gate(gate: str) -> bool:
    return gate.startswith(GATE_PREFIX)


def terms_of(gate: str) -> Terms:
    _, size, wait, _ = gate.split("/")
    return Terms(int(size), float(wait))


def check_size(what: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not 1 <= value <= MOST_JOBS:
        raise checks.refusal(what, f"a whole number from 1 to {MOST_JOBS}", value)
    return int(value)


def has_many_method(cls: type) -> bool:
    """Whether a job class has a `handle_many` that can be called with no job to call it on."""
    method = getattr_static(cls, "handle_many", None)
    return isinstance(method, classmethod | staticmethod) and accepts(cls.handle_many, 1)  # type: ignore[attr-defined]


def takes_chunks(owner: str, target: object, declared: Mapping[str, object]) -> bool:
    """Beside `handle`, a `handle_many` may be only a helper, so there an option must ask for it."""
    given = [name for name in CHUNK_OPTIONS if declared.get(name) is not None]
    if is_function(target):
        return bool(given)
    has_many = callable(getattr(target, "handle_many", None))
    if given and not has_many:
        raise OptionError(f"{owner}: {given[0]} needs a class with a handle_many() method")
    return has_many and bool(given or not hasattr(target, "handle"))


def is_function(target: object) -> bool:
    """Whether a handler is called itself, and not through a method."""
    return callable(target) and not (isinstance(target, type) or hasattr(target, "handle"))


def refuse_options(handler: str, options: Collection[str]) -> None:
    """For a dispatch to a handler that takes its jobs one at a time."""
    for name in CHUNK_OPTIONS:
        if name in options:
            raise OptionError(
                f"{handler}: {name} needs a class with a handle_many() method, "
                "or a handler that is registered with a chunk_size. "
                "A class that has handle() too must declare a chunk_size as well"
            )


def results_of(handler: str, returned: object, count: int) -> list[Any]:
    """For each job, its result or its exception."""
    if returned is None:
        return [None] * count
    rule = f"{handler}.handle_many() must return None, or a list with an entry for each job"
    if not isinstance(returned, list | tuple):
        raise TypeError(f"{rule}, not a {type(returned).__name__}")
    if len(returned) != count:
        raise ValueError(f"{rule}: it was given {count}, and returned {len(returned)}")
    return list(returned)


def only_result(handler: str, returned: object) -> Any:
    """What a chunk of one job amounts to, as if `handle` had returned or raised it."""
    [result] = results_of(handler, returned, 1)
    if isinstance(result, BaseException):
        raise result
    return result


def once_returned(returned: Any, use: Callable[[Any], Any]) -> Any:
    """`use(returned)`. If that has yet to be awaited, so has this."""

    async def use_later(awaitable: Awaitable[Any]) -> Any:
        return use(await awaitable)

    return use_later(returned) if isawaitable(returned) else use(returned)
