"""The steps that start other runs, and wait for them."""

from __future__ import annotations

import reprlib
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import msgspec

from queuety.serialization.errors import Fault
from queuety.serialization.json_values import check_plain
from queuety.store.orchestration import runs
from queuety.workflows.records import WorkflowStatus
from queuety.workflows.runtime import status
from queuety.workflows.runtime.kinds.base import Behaviour, Done, new_token
from queuety.workflows.runtime.run import RunFailure, RunState
from queuety.workflows.runtime.unit_of_work import UnitOfWork


def _start_children(unit: UnitOfWork, parent: RunState, states: Sequence[str]) -> list[RunState]:
    assert parent.step.child
    parent.charge(cost_units=len(states), started_workflows=len(states))
    return unit.start_children(parent, parent.step.child, states)


class StartWorkflows(Behaviour):
    def look(self) -> Done:
        if self.run.round.child is None:  # else a retry has come, and they are running already
            items = self.list_in_state()
            states = (item if isinstance(item, dict) else {"item": item} for item in items)
            texts = [msgspec.json.encode(state).decode() for state in states]
            children = _start_children(self.unit, self.run, texts)
            self.run.round.child = children[0].id if children else 0
            self.run.round.total = self.run.round.done = len(children)
        started = runs.newest_children(self.unit.tx, self.run.id, self.run.round.total)
        return Done(self.under_result_key(started))


class _Awaiting(Behaviour):
    def resume(self) -> None:
        children = self._children()
        for child in children:
            if child.can_be_retried:
                status.retry(self.unit, child)
        self._await(children)

    def look(self) -> Done | None:
        if self.run.round.done < self.run.needed:
            return None
        self.run.round.token = 0
        children = self._children()
        winners = [child for child in children if child.status is WorkflowStatus.COMPLETED]
        for child in children:
            if not child.has_ended:
                status.cancel(self.unit, child, "enough other children had completed")
        changes = self._changes([self.unit.state(one) for one in winners[: self.run.needed]])
        try:
            check_plain(changes, 0)  # in a loop, a child's state holds that of the child before
        except Fault as fault:
            raise RunFailure(str(fault.describe("state"))) from None
        return Done(changes)

    def _await(self, children: Sequence[RunState]) -> None:
        round = self.run.round
        round.token, round.total, round.pending, round.done = new_token(), len(children), 0, 0
        for child in children:
            child.progress.awaited_by = round.token
            self.unit.touch(child)
            if child.status is WorkflowStatus.COMPLETED:
                round.done += 1
            elif child.has_ended:
                round.cause = status.describe_ending(child)
            else:
                round.pending += 1

    @abstractmethod
    def _children(self) -> list[RunState]: ...

    @abstractmethod
    def _changes(self, states: list[dict[str, Any]]) -> dict[str, Any]: ...


class RunWorkflow(_Awaiting):
    def start(self) -> None:
        [child] = _start_children(self.unit, self.run, [self.unit.state_text(self.run)])
        self.run.round.child = child.id
        self._await([child])

    def _children(self) -> list[RunState]:
        return self.unit.relatives([self.run.round.child or 0])

    def _changes(self, states: list[dict[str, Any]]) -> dict[str, Any]:
        return self.under_result_key(states[0]) or states[0]


class WaitForWorkflows(_Awaiting):
    def start(self) -> None:
        super().start()
        self._await(self._children())

    def _children(self) -> list[RunState]:
        listed = self.list_in_state()
        ids = [one for one in listed if type(one) is int and 0 < one < 2**63]
        own = runs.children_among(self.unit.tx, self.run.id, ids)
        for one in listed:
            if type(one) is not int or one not in own:
                raise RunFailure(
                    f"{self.step.key!r} holds {reprlib.repr(one)}, "
                    "which is not the id of a run that this one started"
                )
        return self.unit.relatives(dict.fromkeys(ids))

    def _changes(self, states: list[dict[str, Any]]) -> dict[str, Any]:
        return self.under_result_key(states)
