"""What a `Selection` asks of a job, in SQL."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, exists, false, func, or_, select

from queuety.jobs.policy import decode_policy
from queuety.jobs.selection import Selection
from queuety.serialization.json_values import ENCRYPTED_START
from queuety.store.db.sql import NOW, among, contains, select_rows, text_before
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import State
from queuety.store.queries import limit_usage
from queuety.store.queries.job_records import IS_NOT_HOOK
from queuety.store.queries.last_errors import last_errors, pattern_of
from queuety.store.schema.tables import errors, job_tags, jobs, permits

# A datetime is rounded to the microsecond, and a stored time is not.
_ROUNDING = 0.6e-6

HOLDS_LIMIT = among(permits.c.gate, "gates") & (permits.c.expires_at > NOW)
WAITS_FOR_LIMIT = among(jobs.c.held_by, "gates")
_POLICIES = select_rows(jobs, jobs.c.id, jobs.c.policy)


class Filter:
    """A selection, with all that it depends on looked up once."""

    def __init__(self, tx: Transaction, selection: Selection) -> None:
        self.selection = selection
        self.owners = [
            f"{kind}:{number}"
            for kind, number in [("batch", selection.batch), ("workflow", selection.workflow)]
            if number is not None
        ]
        self.states = [
            state
            for state in State
            if (selection.status is None or state.status in selection.status)
            and (selection.worker is None or state is State.PROCESSING)
        ]
        # The parameters of any statement that has `condition`.
        self.values: dict[str, Any] = {}
        if selection.limit_key is not None:
            self.values["gates"] = limit_usage.gates_named(tx, selection.limit_key)
        self.condition = IS_NOT_HOOK
        for condition in (*self._on_row(tx), *self._on_other_tables(), *self._on_payload()):
            self.condition &= condition

    def _on_row(self, tx: Transaction) -> Iterator[ColumnElement[bool]]:
        # Rows are reached by id. A bare column would tempt the planner with another index.
        chosen = self.selection
        if len(self.states) < len(State):
            yield or_(false(), *(jobs.c.state + 0 == int(state) for state in self.states))
        for owner in self.owners:
            yield func.coalesce(jobs.c.owner, "") == owner
        if chosen.queue is not None:
            yield func.coalesce(jobs.c.queue, "") == chosen.queue
        if chosen.handler is not None:
            yield jobs.c.handler == chosen.handler
        if chosen.worker is not None:
            yield jobs.c.worker_id == chosen.worker
        if chosen.since is not None:
            yield jobs.c.created_at >= self._seconds(tx, chosen.since) - _ROUNDING
        if chosen.until is not None:
            yield jobs.c.created_at < self._seconds(tx, chosen.until) - _ROUNDING
        if chosen.as_of is not None:
            latest = chosen.as_of.timestamp() + _ROUNDING
            yield jobs.c.created_at <= latest
            yield func.coalesce(jobs.c.finished_at, jobs.c.created_at) <= latest

    def _on_other_tables(self) -> Iterator[ColumnElement[bool]]:
        chosen = self.selection
        for entry in chosen.tags or ():
            # Given EXISTS, a planner may read all of the tag's rows for every slice.
            row = select(job_tags.c.job_id).where(
                job_tags.c.tag == entry, job_tags.c.job_id == jobs.c.id
            )
            yield row.scalar_subquery().is_not(None)
        if chosen.limit_key is not None:
            yield WAITS_FOR_LIMIT | exists().where(permits.c.job_id == jobs.c.id, HOLDS_LIMIT)
        if chosen.error is not None:
            yield _of_last_error(errors.c.type == chosen.error)
        if chosen.message is not None:
            forms = _unicode_forms(chosen.message)
            yield _of_last_error(or_(*(contains(errors.c.message, form) for form in forms)))

    def _on_payload(self) -> Iterator[ColumnElement[bool]]:
        if self.selection.search is not None:
            forms = _in_json(self.selection.search)
            # Any short text occurs in some token. Only a payload that matches whole is cut.
            for text in (jobs.c.payload, text_before(jobs.c.payload, ENCRYPTED_START)):
                yield or_(*(contains(text, form) for form in forms))
        if (part := self.selection.text) is not None:
            visible = text_before(jobs.c.payload, ENCRYPTED_START)
            in_payload = (contains(visible, form) for form in _in_json(part))
            yield or_(contains(jobs.c.handler, part), *in_payload)
        if (self.selection.fair_key, self.selection.sequence_key) != (None, None):
            yield jobs.c.policy.is_not(None)

    def refine(self, tx: Transaction, job_ids: list[int]) -> list[int]:
        """Of the jobs that meet `condition`, those that also meet what SQL cannot ask."""
        chosen = self.selection
        if chosen.pattern is not None:
            failures = last_errors(tx, job_ids).items()
            job_ids = [job for job, (_, text) in failures if pattern_of(text) == chosen.pattern]
        for option in ("fair_key", "sequence_key"):
            if (wanted := getattr(chosen, option)) is not None:
                rows = tx.rows(_POLICIES, ids=job_ids)
                job_ids = [
                    job for job, text in rows if getattr(decode_policy(text), option) == wanted
                ]
        return job_ids

    def _seconds(self, tx: Transaction, moment: datetime | timedelta) -> float:
        if isinstance(moment, datetime):
            return moment.timestamp()
        as_of = self.selection.as_of
        return (as_of.timestamp() if as_of else tx.now) - moment.total_seconds()


def _of_last_error(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    return (
        select(condition)
        .where(errors.c.job_id == jobs.c.id, errors.c.hook.is_(None))
        .order_by((errors.c.id + 0).desc())  # given the bare id, PostgreSQL may walk every error
        .limit(1)
        .scalar_subquery()
    )


def _unicode_forms(text: str) -> set[str]:
    return {text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)}


def _in_json(text: str) -> set[str]:
    """How a payload would spell it: as part of a string, or as JSON that was shown with spaces."""
    compact = text.replace('": ', '":').replace(', "', ',"')
    escaped = msgspec.json.encode(text).decode()[1:-1]
    return {form for spelling in (text, compact, escaped) for form in _unicode_forms(spelling)}
