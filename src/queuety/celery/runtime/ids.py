"""Task ids, which look like any UUID and cannot be guessed.

A lone task's is a random prefix, kept in its payload, and then its job's id. That needs no index.
Any other id is found by a tag. The tasks of one canvas share a prefix, which is a tag too.
"""

from __future__ import annotations

import re
from uuid import uuid4

ID_TAG = "celery_id"
CANVAS_TAG = "celery_canvas"
LAST_TAG = "celery_last"  # the id of a canvas's last task, if that lacks the prefix
SCHEDULED = "00000000-0000-4000-8000-"  # a schedule's payload is the same at every tick

_ID = re.compile(r"(.{24})([0-9a-f]{12})")


def new_prefix() -> str:
    return str(uuid4())[:24]


def join(prefix: str, number: int) -> str:
    return f"{prefix}{number:012x}"


def split(task_id: str) -> tuple[str, int] | None:
    return (match[1], int(match[2], 16)) if (match := _ID.fullmatch(task_id)) else None
