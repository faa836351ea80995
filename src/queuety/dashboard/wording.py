"""Numbers, times and data as the pages say them. Each gives plain text, for Jinja to escape."""

from __future__ import annotations

import json
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

LONGEST_JSON = 50_000
_UNITS = ((86400, "d"), (3600, "h"), (60, "min"), (1, "s"))


def number(value: float, cap: int | None = None) -> str:
    """With `cap`, a count that stopped there."""
    if cap is not None and value >= cap:
        return f"{cap:,}+"
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def counted(value: int, noun: str, cap: int | None = None) -> str:
    return f"{number(value, cap)} {noun}{'' if value == 1 else 's'}"


def compact(value: float) -> str:
    for size, letter in ((1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:.3g}{letter}"
    return f"{value:.3g}"


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < share < 1 else f"{share * 100:.1f}".removesuffix(".0") + "%"


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return "<1 ms" if 0 < seconds < 0.001 else f"{seconds * 1000:.0f} ms"
    size, unit = next(((size, unit) for size, unit in _UNITS if seconds >= size), _UNITS[-1])
    amount = seconds / size
    return f"{amount:.{int(amount < 10)}f}".removesuffix(".0") + f" {unit}"


def period(seconds: float) -> str:
    """A length of time that somebody chose, and so is not rounded."""
    parts = []
    for size, unit in _UNITS:
        amount, seconds = divmod(seconds, size) if size > 1 else (seconds, 0)
        if amount:
            parts.append(f"{amount:g} {unit}")
    return " ".join(parts)


def since(moment: datetime) -> float:
    return (datetime.now(UTC) - moment).total_seconds()


def relative(moment: datetime) -> str:
    seconds = since(moment)
    for size, unit in _UNITS:
        if abs(seconds) >= size * 1.5 or abs(seconds) >= size == 60:
            amount = f"{round(abs(seconds) / size)} {unit}"
            return f"{amount} ago" if seconds > 0 else f"in {amount}"
    return "just now"


def exact(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC"


def clock(moment: datetime) -> str:
    """As short as it can be, and still exact."""
    is_today = moment.date() == datetime.now(UTC).date()
    return f"{moment:%H:%M:%S} UTC" if is_today else exact(moment)


def pretty(value: Any) -> str:
    text = json.dumps(value, indent=2, ensure_ascii=False, default=str)
    if len(text) > LONGEST_JSON:
        return f"{text[:LONGEST_JSON]}\n… and {len(text) - LONGEST_JSON:,} more characters"
    return text


def percent_done(progress: Any) -> float | None:
    """How far a job has come, if its progress has a `percent`, or `done` and `total`."""
    match progress:
        case {"percent": int() | float() as share}:
            return min(max(share, 0), 100)
        case {"done": int() as done, "total": int() as total} if total > 0:
            return 100 * min(max(done, 0), total) / total
    return None


FILTERS: dict[str, Callable[..., object]] = {
    each.__name__: each
    for each in (
        *(number, counted, percent, percent_done, pretty),
        *(duration, period, since, relative, exact, clock),
    )
}
