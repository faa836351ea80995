"""What listeners are told of workflow runs."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class RunEvent:
    """What a callback of `app.on` is told about a workflow run that has ended."""

    event: str
    id: int
    name: str
    parent_id: int | None = None
    error: str | None = None
    _id_kind = "run"
