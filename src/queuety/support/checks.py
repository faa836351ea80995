"""Checks for the values people hand us. Each gives the clean value, or names what is wrong."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from datetime import timedelta

from queuety.errors import MAX_DURATION as MAX_DURATION
from queuety.errors import duration as duration
from queuety.errors import key as key
from queuety.errors import refusal as refusal

MAX_NAME_LENGTH = 191
MAX_COUNT = 2**31 - 1

_JOINER = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")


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


def flag(what: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise refusal(what, "True or False", value)
    return value


def name(what: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip() or not is_visible(value):
        raise refusal(what, "text that is not blank and has no invisible characters", value)
    if len(value) > MAX_NAME_LENGTH:
        raise refusal(what, f"at most {MAX_NAME_LENGTH} characters long", value)
    return str.__str__(value)  # the text of a string enum, which every driver can send


def is_visible(text: str) -> bool:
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


def choice(what: str, value: object, allowed: Iterable[str]) -> str:
    allowed = list(allowed)
    if not isinstance(value, str) or value not in allowed:
        raise refusal(what, f"one of {', '.join(allowed)}", value)
    return value


def unknown(kind: str, given: object, known: Iterable[str]) -> str:
    """The message for a misspelt keyword."""
    known = sorted(known)
    from difflib import get_close_matches  # slow to import, and only a mistake needs it

    close = get_close_matches(str(given), known, n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(known)}"
    return f"unknown {kind} {given!r}; {hint}"
