"""A workflow as data. Each run stores its own copy, so a deploy changes no run in flight."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import Any

import msgspec

from queuety.jobs.drafts import Draft
from queuety.support import unknown_fields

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
    DURABLE = "durable"  # the only step of a durable function's plan
    UNKNOWN = "unknown"  # what a kind from a newer release is read as

    @classmethod
    def _missing_(cls, value: object) -> Kind:
        return cls.UNKNOWN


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
    any_of: tuple[str, ...] = ()  # the signals, if a list was given; `signal` is the first
    on_timeout: str = ""  # the step to go to
    share_budget: bool = False  # the children that it starts spend from this run's cost units
    settles: bool = False  # an item's failure is listed, and does not fail the run

    @property
    def signals(self) -> tuple[str, ...]:
        return self.any_of or ((self.signal,) if self.signal else ())


class SecretKeys(msgspec.Struct):
    """The keys of a state whose values are encrypted."""

    values: list[str]
    lists: list[str]  # a step shares out their items, so each is encrypted by itself

    @property
    def all(self) -> set[str]:
        return {*self.values, *self.lists}


class Plan(msgspec.Struct, omit_defaults=True):
    name: str
    steps: list[Step]
    budgets: dict[str, int] = {}
    within: float | None = None
    compensates_on_failure: bool = False
    version: int | None = None
    step_options: dict[str, Any] = {}  # for a durable function's steps that have none of their own
    secret: SecretKeys | None = None
    hooks: dict[str, list[Draft]] = {}  # by "catch", "on_cancel" or "finally"
    spends_from_parent: bool = False
    tags: dict[str, str | int] = {}

    def position_of(self, name: object) -> int | None:
        return next((number for number, step in enumerate(self.steps) if step.name == name), None)

    def jobs(self) -> Iterator[Draft]:
        """Those of its steps, their compensations, its hooks and its child workflows."""
        yield from (job for jobs in self.hooks.values() for job in jobs)
        for step in self.steps:
            yield from (work.job for work in (*step.work, step.undo) if work)
            yield from step.child.jobs() if step.child else ()

    def family(self) -> Iterator[Plan]:
        """It, and its child workflows at any depth."""
        yield self
        for step in self.steps:
            yield from step.child.family() if step.child else ()

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()


@lru_cache(maxsize=256)
def decode_plan(text: str) -> Plan:
    return msgspec.json.decode(text, type=Plan)


@lru_cache(maxsize=256)
def unknown_in_plan(text: str) -> str | None:
    """What a newer release has put in a stored plan, in words."""
    plan = decode_plan(text)
    budgets = (f"the budget {name!r}" for name in plan.budgets if name not in BUDGETS)
    return unknown_fields.describe(text, plan) or next(budgets, None)
