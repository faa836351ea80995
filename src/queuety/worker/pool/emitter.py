"""An attempt that emits, as its supervisor knows it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from queuety.jobs.attempts import Assignment

if TYPE_CHECKING:
    from queuety.store.streams.appending import Label


@dataclass(eq=False, slots=True)
class Emitter:
    """Only the database loop changes it."""

    job: Assignment
    written: int = 0  # how many of its items have been dealt with
    label: Label | None = None  # None while the database must be asked what it holds
