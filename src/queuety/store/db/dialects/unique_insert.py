"""The parts from which each server's dialect builds `insert_unique_job`.

Its steps are those of any unique dispatch: look for a live twin, lock the key, look again, write
the job and give it the key. But the server decides between them, so all travel with the COMMIT.
"""

from __future__ import annotations

from typing import Any

from sqlalchemy import ColumnElement, Insert, Select, case, exists, literal_column, select

from queuety.store.db.sql import NOW, Upsert, param, seconds
from queuety.store.jobs.states import State
from queuety.store.schema.tables import gates, jobs, unique_keys

KEY = param("key", unique_keys.c.digest)
_IS_KEPT = (
    (jobs.c.state == State.COMPLETED)
    & (jobs.c.sort_key > jobs.c.finished_at)
    & (jobs.c.sort_key > NOW)
)
_MAY_HAVE_EXPIRED = (jobs.c.state < State.PROCESSING) & jobs.c.policy.like('%"expires_%')
# It may be a job that has been asked to stop, so it counts only unless `IS_ONE_STOPPING`.
# It is 0 for a pending job that may have expired, which takes a closer look.
TWIN = (
    select(case((_MAY_HAVE_EXPIRED, literal_column("0")), else_=jobs.c.id))
    .select_from(unique_keys)
    .join(jobs, jobs.c.id == unique_keys.c.job_id)
    .where(unique_keys.c.digest == KEY, (jobs.c.state <= State.PROCESSING) | _IS_KEPT)
    .correlate(None)
    .scalar_subquery()
)
IS_ONE_STOPPING = exists().where(gates.c.gate == param("stopping", gates.c.gate))

_GIVEN = ("state", "queue", "tier", "handler", "max_attempts", "size", "held_by", "policy")
_DELAY = seconds("delay")
_NEW_JOB: dict[str, ColumnElement[Any]] = {
    **{name: param(name, jobs.c[name]) for name in (*_GIVEN, "payload")},
    "sort_key": case((_DELAY > 0, NOW + _DELAY), else_=param("place", jobs.c.sort_key)),
    "created_at": NOW,
    "available_at": NOW + _DELAY,
}


def lock_key(key: ColumnElement[str], only_if: Select[Any]) -> Insert:
    """`only_if` is a SELECT with no columns, which finds one row or none."""
    row = only_if.add_columns(key, literal_column("0"))
    return Upsert(unique_keys).from_select(["digest", "job_id"], row)


def insert_job(only_if: Select[Any]) -> Insert:
    return jobs.insert().from_select(list(_NEW_JOB), only_if.add_columns(*_NEW_JOB.values()))
