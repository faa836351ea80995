"""The life of a step: it starts, is looked at until it is done, and may be resumed by a retry."""

from __future__ import annotations

import secrets
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from queuety.workflows.runtime.run import RunFailure, RunState
from queuety.workflows.runtime.unit_of_work import UnitOfWork


class Done(NamedTuple):
    changes: dict[str, Any]
    next_step: object = None


class Behaviour(ABC):
    """Any method may raise `RunFailure`. `start` does so before it has changed anything."""

    def __init__(self, unit: UnitOfWork, run: RunState) -> None:
        self.unit = unit
        self.run = run
        self.step = run.step

    def start(self) -> None:
        self.run.charge(cost_units=0)  # what earlier steps spent may have overdrawn it

    def resume(self) -> None:
        return None

    @abstractmethod
    def look(self) -> Done | None: ...

    def list_in_state(self) -> list[Any]:
        state = self.unit.state(self.run)
        if self.step.key not in state:
            raise RunFailure(f"the state has no {self.step.key!r}")
        if not isinstance(found := state[self.step.key], list):
            raise RunFailure(f"{self.step.key!r} must be a list, not {type(found).__name__}")
        if len(found) < (self.step.quorum or 0):
            raise RunFailure(
                f"{self.step.quorum} must succeed, and {self.step.key!r} has only {len(found)}"
            )
        return found

    def under_result_key(self, value: object) -> dict[str, Any]:
        return {self.step.result_key: value} if self.step.result_key else {}


def new_token() -> int:
    return secrets.randbits(48) + 1
