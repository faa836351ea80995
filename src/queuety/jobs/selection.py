"""The one filter: which jobs a query or a bulk call is meant for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from typing import Any, TypedDict

import msgspec

from queuety.errors import OptionError
from queuety.jobs import tags
from queuety.jobs.ids import HasId, id_of_batch, id_of_run, id_of_worker
from queuety.jobs.records import JobStatus
from queuety.support import checks

MAX_SEARCH_LENGTH = 1000


class FurtherFilter(TypedDict, total=False):
    """The keywords of `JobFilter` that no call takes by position."""

    tags: Mapping[str, str | int] | None
    batch: int | HasId | None
    workflow: int | HasId | None
    worker: int | HasId | None
    limit_key: str | int | None
    error: str | None
    message: str | None
    search: str | int | None
    since: datetime | timedelta | None
    until: datetime | timedelta | None
    as_of: datetime | None


class JobFilter(FurtherFilter, total=False):
    """The keywords that choose jobs. A job must match all of them, and None matches any job."""

    status: JobStatus | str | None
    queue: str | None
    handler: str | None


class Selection(msgspec.Struct, frozen=True, kw_only=True):
    """A checked `JobFilter`."""

    status: frozenset[JobStatus] | None = None
    queue: str | None = None
    handler: str | None = None
    tags: tuple[str, ...] | None = None  # as they are indexed
    batch: int | None = None
    workflow: int | None = None
    worker: int | None = None
    limit_key: str | None = None
    error: str | None = None
    message: str | None = None
    search: str | None = None
    since: datetime | timedelta | None = None
    until: datetime | timedelta | None = None
    as_of: datetime | None = None
    # The rest are the dashboard's own.
    ids: tuple[int, ...] | None = None
    text: str | None = None  # part of the handler's name or of the payload
    pattern: str | None = None  # of the last error's message
    fair_key: str | None = None
    sequence_key: str | None = None

    @classmethod
    def of(cls, given: Mapping[str, object]) -> Selection:
        for name in given.keys() - _CHECKS.keys():
            raise OptionError(checks.unknown("filter", name, _CHECKS))
        return cls(**{n: _CHECKS[n](n, value) for n, value in given.items() if value is not None})

    @property
    def is_everything(self) -> bool:
        return self == Selection(as_of=self.as_of)

    @property
    def has_own_index(self) -> bool:
        """Whether its jobs are better found some other way than by their status and queue."""
        indexed = self.ids, self.tags, self.batch, self.workflow, self.worker, self.limit_key
        return any(each is not None for each in indexed)


def check_status(what: str, value: object) -> JobStatus:
    return JobStatus(checks.choice(what, value, JobStatus))


def tags_to_find(what: str, value: object) -> tuple[str, ...] | None:
    given = tags.check_tags(what, value)
    for name in (name for name in given if given[name] is None):
        # Left out, it would widen a bulk call from one tenant's jobs to everybody's.
        raise OptionError(f"the tag {name!r} needs a value to look for")
    return tuple(tags.index_entry(*tag) for tag in tags.combined(given).items()) or None


def text_to_find(what: str, value: object) -> str | None:
    """Spaces at its ends come with pasting, and blank text is no filter."""
    text = checks.key(what, value) if type(value) is int else value
    if not isinstance(text, str) or "\0" in text or text != text.encode(errors="replace").decode():
        raise checks.refusal(what, "valid text with no NUL character", value)
    if len(text) > MAX_SEARCH_LENGTH:
        raise checks.refusal(what, f"at most {MAX_SEARCH_LENGTH} characters long", value)
    return text.strip() or None


def _moment(what: str, value: object) -> datetime:
    if not isinstance(value, datetime) or value.utcoffset() is None:
        raise checks.refusal(what, "a datetime with a time zone", value)
    return value


def _moment_or_age(what: str, value: object) -> datetime | timedelta:
    # A number is refused: it could as well be a timestamp as an age.
    if isinstance(value, timedelta):
        checks.duration(what, value)
        return value
    if not isinstance(value, datetime):
        raise checks.refusal(what, "a datetime, or a timedelta for that long ago", value)
    return _moment(what, value)


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "status": lambda what, value: frozenset({check_status(what, value)}),
    "queue": checks.queue_name,
    "handler": checks.name,
    "tags": tags_to_find,
    "batch": lambda _, value: id_of_batch(value),
    "workflow": lambda _, value: id_of_run(value),
    "worker": lambda _, value: id_of_worker(value),
    "limit_key": checks.key,
    "error": checks.name,
    "message": text_to_find,
    "search": text_to_find,
    "since": _moment_or_age,
    "until": _moment_or_age,
    "as_of": _moment,
}
