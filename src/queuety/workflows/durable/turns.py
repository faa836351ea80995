"""A turn's payload and its result: what goes to the function, and what it wants next."""

from __future__ import annotations

from enum import IntEnum
from typing import Any

from msgspec import Raw, Struct

from queuety.jobs.attempts import Failure
from queuety.workflows.durable.history import Called
from queuety.workflows.plan import Work


class Turn(Struct, omit_defaults=True):
    workflow: int
    version: int
    epoch: int  # changes whenever an entry is taken back, which outdates every cached replay
    length: int  # of the history
    recent: list[Raw] = []  # its last entries, which mostly save the executor a query
    arguments: Raw = Raw()  # left out if they are large, or a replay would need a query anyway
    step_options: dict[str, Any] = {}


class NewCall(Struct, omit_defaults=True):
    """A call that is not in the history yet, with what it takes to start it."""

    entry: Called
    work: Work | None = None  # a step's job
    seconds: float | None = None  # a sleep, or a wait's timeout
    signals: tuple[str, ...] = ()
    plan: str = ""  # with `arguments`: a child
    arguments: str = ""


class Verdict(IntEnum):
    PARKED = 0
    RETURNED = 1
    RAISED = 2
    DIVERGED = 3
    TOO_OLD = 4  # the worker's code has a lower version than the run
    BROKE = 5  # its job did not complete


class Report(Struct, omit_defaults=True):
    verdict: Verdict
    accepted: int = 0  # the function has acted on the entries before this one
    calls: list[NewCall] = []
    dropped: list[Called] = []
    widest: int = 0  # the most that one `gather` or `race` has waited for
    result: Raw = Raw()
    failure: Failure | None = None  # what it raised, or how it diverged
    position: int | None = None  # of the call that failed or differs
    step: str | None = None  # the label of that call
    is_final: bool = False  # it acted on that failure before it let it escape
