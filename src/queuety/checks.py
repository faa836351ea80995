"""Checks for the values people hand us. Each gives the clean value, or names what is wrong."""

from __future__ import annotations

import re
import reprlib
import unicodedata
from collections.abc import Iterable
from datetime import timedelta
from difflib import get_close_matches

from queuety.errors import OptionError

MAX_NAME_LENGTH = 191
MAX_COUNT = 2**31 - 1
MAX_DURATION = 100 * 365 * 86400

_JOINER = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")


def refusal(what: str, expected: str, value: object) -> OptionError:
    return OptionError(f"{what} must be {expected}, not {reprlib.repr(value)}")


def duration(what: str, value: object, *, positive: bool = False) -> float:
    """Seconds, from a number or a `timedelta`."""
    seconds = value.total_seconds() if isinstance(value, timedelta) else value
    if isinstance(seconds, bool) or not isinstance(seconds, int | float):
        raise refusal(what, "a number of seconds or a timedelta", value)
    if positive and not seconds > 0:
        raise refusal(what, "more than zero", value)
    if not 0 <= seconds <= MAX_DURATION:
        raise refusal(what, "between zero and 100 years", value)
    return float(seconds)


def days(what: str, value: object) -> float:
    """Days, from a number or a `timedelta`."""
    number = value / timedelta(days=1) if isinstance(value, timedelta) else value
    if isinstance(number, bool) or not isinstance(number, int | float) or not 0 <= number <= 36500:
        raise refusal(what, "a number of days from 0 to 36500", value)
    return float(number)


def count(what: str, value: object, *, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= MAX_COUNT:
        raise refusal(what, f"a whole number from {least} to {MAX_COUNT}", value)
    return int(value)


def name(what: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip() or not _is_visible(value):
        raise refusal(what, "text that is not blank and has no invisible characters", value)
    if len(value) > MAX_NAME_LENGTH:
        raise refusal(what, f"at most {MAX_NAME_LENGTH} characters long", value)
    return str.__str__(value)  # the text of a string enum, which every driver can send


def _is_visible(text: str) -> bool:
    """Joiners are part of emoji and of Persian words, and new emoji are unassigned to us."""
    return text.isprintable() or all(
        letter.isprintable() or _JOINER.match(letter) or unicodedata.category(letter) == "Cn"
        for letter in text
    )


def queue_name(what: str, value: object) -> str:
    queue = name(what, value)
    if "," in queue or queue == "*" or queue != queue.strip():
        # `--queue` could never name such a queue, so its jobs would wait for ever.
        raise refusal(what, "a name with no comma and no space at either end, other than *", value)
    return queue


def key(what: str, value: object) -> str:
    """A lock, limit or unique key: any text, or a whole number."""
    if isinstance(value, bool) or not isinstance(value, str | int) or value == "":
        raise refusal(what, "text that is not empty, or a whole number", value)
    return str.__str__(value) if isinstance(value, str) else str(int(value))


def choice(what: str, value: object, allowed: Iterable[str]) -> str:
    allowed = list(allowed)
    if not isinstance(value, str) or value not in allowed:
        raise refusal(what, f"one of {', '.join(allowed)}", value)
    return value


def unknown(kind: str, given: object, known: Iterable[str]) -> str:
    """The message for a misspelt keyword."""
    known = sorted(known)
    close = get_close_matches(str(given), known, n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(known)}"
    return f"unknown {kind} {given!r}; {hint}"


def job_id(value: object) -> int:
    """An id, from an id or from anything that has one."""
    found = getattr(value, "id", value)
    if isinstance(found, bool) or not isinstance(found, int) or not -(2**63) <= found < 2**63:
        raise refusal("a job", "an id or a handle", value)
    return found
