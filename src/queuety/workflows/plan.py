"""A workflow as data. Each run stores its own copy, so a deploy changes no run in flight."""

from __future__ import annotations

from enum import StrEnum
from functools import lru_cache
from typing import Any

import msgspec

from queuety.jobs.drafts import Draft

BUDGETS = ("cost_units", "transitions", "for_each_items", "state_bytes", "started_workflows")


class Kind(StrEnum):
    THEN = "then"
    PARALLEL = "parallel"
    FOR_EACH = "for_each"
    DELAY = "delay"
    WAIT_FOR_SIGNAL = "wait_for_signal"
    REPEAT_UNTIL = "repeat_until"
    RUN_WORKFLOW = "run_workflow"
    START_WORKFLOWS = "start_workflows"
    WAIT_FOR_WORKFLOWS = "wait_for_workflows"


class Work(msgspec.Struct, array_like=True):
    job: Draft  # all but its payload
    cost: int


class Step(msgspec.Struct, omit_defaults=True):
    kind: Kind
    name: str = ""
    work: list[Work] = []
    undo: Work | None = None
    key: str = ""  # what it reads from the state: items, ids or a condition
    result_key: str | None = None
    quorum: int | None = None  # how many must succeed; None for all
    seconds: float | None = None  # a delay or a timeout
    signal: str = ""
    target: str = ""  # the step that a loop goes back to
    expected: Any = msgspec.UNSET
    max_iterations: int | None = None
    child: Plan | None = None


class Plan(msgspec.Struct, omit_defaults=True):
    name: str
    steps: list[Step]
    budgets: dict[str, int] = {}
    within: float | None = None
    compensates_on_failure: bool = False

    def position_of(self, name: object) -> int | None:
        return next((number for number, step in enumerate(self.steps) if step.name == name), None)

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()


@lru_cache(maxsize=256)
def decode_plan(text: str) -> Plan:
    return msgspec.json.decode(text, type=Plan)
