"""A time or an age, as someone types it on the command line or in the dashboard."""

from __future__ import annotations

import re
from datetime import UTC, datetime, timedelta

_AGE = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(s|m|min|h|d)", re.IGNORECASE | re.ASCII)
_SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def parse_time_or_age(text: str) -> datetime | timedelta:
    """A time with no zone is in UTC. Raises `ValueError` if the text is neither."""
    if age := _AGE.fullmatch(" ".join(text.split())):
        return timedelta(seconds=float(age[1]) * _SECONDS_IN[age[2][0].lower()])
    moment = datetime.fromisoformat(text.strip().removesuffix(" UTC"))  # as tables show it
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
