"""The filter of jobs, as an address or a form spells it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import datetime, timedelta

from msgspec.structs import replace
from starlette.exceptions import HTTPException

from queuety.dashboard.visit import EXACT_FILTERS, parse_id
from queuety.jobs.selection import Selection, text_to_find
from queuety.support.typed_times import parse_time_or_age

LABELS = {
    "q": "Search",
    "status": "Status",
    "queue": "Queue",
    "handler": "Handler",
    "error": "Error",
    "message": "Message",
    "pattern": "Messages like",
    "batch": "Batch",
    "workflow": "Run",
    "worker": "Worker",
    "limit_key": "Limit",
    "fair_key": "Fair key",
    "sequence_key": "Sequence",
    "since": "Created since",
    "until": "Created before",
}
_TAG = re.compile(r"(\w[\w.:/-]{0,49})\s*=\s*(\S.*)")
_AS_TYPED = ("queue", "handler", "error", "message", "limit_key")


def given_in(fields: Mapping[str, str]) -> dict[str, str]:
    given = {name: text for name in LABELS if (text := fields.get(name, "").strip())}
    return given | ({"status": given["status"].lower()} if "status" in given else {})


def selection_of(given: Mapping[str, str]) -> Selection:
    given = {name: _unquoted(x) if name in EXACT_FILTERS else x for name, x in given.items()}
    keywords: dict[str, object] = {name: given.get(name) for name in ("status", *_AS_TYPED)}
    for name in given.keys() & {"batch", "workflow", "worker"}:
        keywords[name] = parse_id(given[name])
    for name in given.keys() & {"since", "until"}:
        keywords[name] = _moment(name, given[name])
    text = given.get("q", "")
    if tag := _TAG.fullmatch(text):
        keywords["tags"], text = {tag[1]: tag[2]}, ""
    elif len(text) > 2 and text[0] == text[-1] == '"' and '"' not in text[1:-1]:
        text = text[1:-1]
    own = {name: given.get(name) for name in ("pattern", "fair_key", "sequence_key")}
    return replace(Selection.of(keywords), text=text_to_find("the search", text), **own)


def id_in(text: str) -> int | None:
    """A job's id as people paste it, if the text is one."""
    digits = text.strip().removeprefix("#").replace(",", "")
    return int(digits) if re.fullmatch("[0-9]{1,18}", digits) else None


def _unquoted(text: str) -> str:
    inner = text[1:-1]
    return inner if text == f'"{inner}"' and inner != inner.strip() else text


def _moment(name: str, text: str) -> datetime | timedelta:
    try:
        return parse_time_or_age(text)
    except ValueError:
        advice = "an age such as 15 min, 2 h or 7 d, or a time such as 2030-01-31 14:00"
        raise HTTPException(400, f"{name} must be {advice}") from None
