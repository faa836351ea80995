"""What the app reports of schedules."""

from __future__ import annotations

from datetime import datetime
from typing import Any

from msgspec import Struct


class ScheduleRecord(Struct, frozen=True, kw_only=True):
    """A schedule, with its last and its next run."""

    name: str
    handler: str
    payload: Any
    queue: str
    cron: str | None
    every: float | None
    timezone: str
    overlap: str
    in_code: bool  # declared with `app.schedule`, and so fired only by workers that declare it
    active: bool  # False if it is in code, and no running worker declares it
    next_run_at: datetime | None  # None if it is inactive or paused
    last_run_at: datetime | None
    last_job_id: int | None
    paused: bool = False
