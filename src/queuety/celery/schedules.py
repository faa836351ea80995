"""When the entries of `beat_schedule` run."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import timedelta
from typing import TypeAlias

from queuety.errors import OptionError
from queuety.schedules.timing import BOTH_DAYS

__all__ = ["crontab", "schedule"]

_Field: TypeAlias = int | str | Iterable[int]

_NAMES = {
    "day_of_week": ["sun", "mon", "tue", "wed", "thu", "fri", "sat"],
    "month_of_year": [
        *("jan", "feb", "mar", "apr", "may", "jun"),
        *("jul", "aug", "sep", "oct", "nov", "dec"),
    ],
}
_RANGES = {
    "minute": range(60),
    "hour": range(24),
    "day_of_month": range(1, 32),
    "month_of_year": range(1, 13),
    "day_of_week": range(7),
}
_PART = re.compile(r"(?:\*|(?P<first>\w+)(?:-(?P<last>\w+))?)(?:/(?P<step>[1-9]\d*))?")


class schedule:
    """A fixed interval, in seconds or as a `timedelta`."""

    def __init__(self, run_every: float | timedelta) -> None:
        self.run_every = run_every


class crontab:
    """The times that match every field. Unlike in cron, that goes for both day fields too."""

    def __init__(
        self,
        minute: _Field = "*",
        hour: _Field = "*",
        day_of_week: _Field = "*",
        day_of_month: _Field = "*",
        month_of_year: _Field = "*",
    ) -> None:
        self.minute = _values("minute", minute)
        self.hour = _values("hour", hour)
        self.day_of_week = _values("day_of_week", day_of_week)
        self.day_of_month = _values("day_of_month", day_of_month)
        self.month_of_year = _values("month_of_year", month_of_year)

    @classmethod
    def from_string(cls, expression: str) -> crontab:
        """From five fields, in cron's order."""
        if len(fields := expression.split()) != len(_RANGES):
            raise OptionError(f"a crontab needs five fields, not {expression!r}")
        return cls(**dict(zip(_RANGES, fields, strict=True)))

    @property
    def _cron(self) -> str:
        minute, hour, day, month, weekday = (
            _as_field(getattr(self, name), allowed) for name, allowed in _RANGES.items()
        )
        both = BOTH_DAYS if "*" not in (day, weekday) else ""
        return f"{minute} {hour} {day} {month} {both}{weekday}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, crontab) and other._cron == self._cron

    def __hash__(self) -> int:
        return hash(self._cron)

    def __repr__(self) -> str:
        return f"<crontab {self._cron}>"


def _values(field: str, given: _Field) -> set[int]:
    allowed = _RANGES[field]
    try:
        if isinstance(given, str):
            found = {value for part in given.split(",") for value in _expand(field, part.strip())}
        else:
            found = {given} if isinstance(given, int) else set(given)
    except (ValueError, TypeError):
        found = set()
    if not found or not found <= set(allowed):
        raise OptionError(
            f"a crontab's {field} takes {allowed[0]} to {allowed[-1]}, as a number, a list, "
            f"or text such as '*/2' or '1,3-5', not {given!r}"
        )
    return found


def _expand(field: str, part: str) -> list[int]:
    allowed, names = list(_RANGES[field]), _NAMES.get(field, [])
    match = _PART.fullmatch(part)
    if not match or (match["step"] and match["first"] and not match["last"]):
        raise ValueError(part)
    if match["first"]:
        first, last = (
            allowed.index(int(word)) if word.isdigit() else names.index(word[:3].lower())
            for word in (match["first"], match["last"] or match["first"])
        )
        # A range may wrap round, as in 22-2 or fri-mon.
        allowed = (allowed[first:] + allowed[:first])[: (last - first) % len(allowed) + 1]
    return allowed[:: int(match["step"] or 1)]


def _as_field(values: set[int], allowed: range) -> str:
    return "*" if len(values) == len(allowed) else ",".join(map(str, sorted(values)))
