"""When a schedule ticks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from functools import lru_cache
from math import inf
from typing import Literal, TypeAlias
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
from cronsim import CronSim, CronSimError

from queuety.errors import OptionError
from queuety.support import checks, unknown_fields

Overlap: TypeAlias = Literal["allow", "skip", "buffer"]

# Before the day of the week, it makes a day match both day fields, and not either.
BOTH_DAYS = "+"

_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


class Timing(msgspec.Struct, frozen=True):
    cron: str | None
    every: float | None
    timezone: str
    overlap: str
    starts_run: bool | msgspec.UnsetType = msgspec.UNSET  # its job starts a workflow

    @property
    def lacks_zone(self) -> bool:
        """A stored zone may be missing from this machine's zone database."""
        return bool(self.cron) and not _is_zone(self.timezone)

    def tick_after(self, moment: float) -> float:
        if self.every:
            return moment + self.every
        return inf if self.lacks_zone else _cron_tick_after(str(self.cron), self.timezone, moment)

    def caught_up(self, counted_from: float, now: float) -> float:
        """Where to count from once every tick up to `now` is dealt with. Intervals never drift."""
        return now - (now - counted_from) % self.every if self.every else now

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()


@lru_cache(maxsize=4096)
def decode_timing(text: str) -> Timing:
    return msgspec.json.decode(text, type=Timing)


@lru_cache(maxsize=4096)
def unknown_in_timing(text: str) -> str | None:
    """What a newer release has put in a stored timing, in words."""
    return unknown_fields.describe(text, decode_timing(text))


def check_timing(cron: object, every: object, timezone: object, overlap: object) -> Timing:
    if (cron is None) == (every is None):
        raise OptionError("a schedule needs either cron or every, and not both")
    zone = _zone(timezone)
    return Timing(
        None if cron is None else _cron(cron, zone),
        None if every is None else checks.duration("every", every, positive=True),
        zone,
        checks.choice("overlap", overlap, ("allow", "skip", "buffer")),
    )


def _zone(timezone: object) -> str:
    name = str(timezone).strip() if isinstance(timezone, str | tzinfo) else ""
    if not _is_zone(name):
        raise checks.refusal("timezone", "a name such as 'Europe/Warsaw'", timezone)
    return name


@lru_cache(maxsize=1024)
def _is_zone(name: str) -> bool:
    try:
        _zone_named(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return False
    return True


def _zone_named(name: str) -> tzinfo:
    return UTC if name == "UTC" else ZoneInfo(name)  # the default needs no zone database


def _cron(cron: object, zone: str) -> str:
    if not isinstance(cron, str):
        raise checks.refusal("cron", "text such as '30 2 * * *'", cron)
    expression = " ".join(cron.split())
    try:
        first = _cron_tick_after(expression, zone, datetime.now().timestamp())
    except (CronSimError, ValueError) as error:
        raise OptionError(f"{cron!r} is not a cron expression: {str(error).lower()}") from None
    if first == inf:
        raise OptionError(f"the cron expression {cron!r} matches no date")
    return expression


@lru_cache(maxsize=4096)
def _cron_tick_after(cron: str, zone: str, moment: float) -> float:
    start = datetime.fromtimestamp(moment, _zone_named(zone))
    ticks = (tick.timestamp() for tick in _ticks(_NICKNAMES.get(cron.lower(), cron), start))
    # From the second pass of a repeated hour, cronsim offers a time in the first.
    return next((tick for tick in ticks if tick > moment), inf)


def _ticks(cron: str, start: datetime) -> Iterator[datetime]:
    others, _, weekday = cron.partition(f" {BOTH_DAYS}")
    if not weekday:
        return CronSim(cron, start)
    if not re.fullmatch(r"[0-6](,[0-6])*", weekday):
        raise CronSimError("Bad day-of-week")
    return (tick for tick in CronSim(f"{others} *", start) if f"{tick:%w}" in weekday)
