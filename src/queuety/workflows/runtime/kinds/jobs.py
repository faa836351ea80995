"""The steps that run as jobs: `then`, `parallel` and `for_each`."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection, Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from queuety.jobs.drafts import Draft
from queuety.store.jobs.bulk_cancel import CancelScope
from queuety.workflows.plan import Work
from queuety.workflows.runtime.kinds.base import Behaviour, Done, new_token
from queuety.workflows.runtime.run import RunState

NEXT_STEP = "_next_step"

_encode = msgspec.json.Encoder().encode


def job_for(run: RunState, work: Work, branch: int | str, **payload: object) -> Draft:
    name_secrets(run, payload)
    text = _encode({"workflow": run.id, **payload}).decode()
    return replace(
        work.job, payload=text, owner=run.owner, branch_token=f"{run.round.token}:{branch}"
    )


def name_secrets(run: RunState, payload: dict[str, object]) -> None:
    """Add to a step's payload which keys of the state are secret, if any are."""
    if run.plan.secret:
        payload["secret"] = msgspec.to_builtins(run.plan.secret)
        if "item" in payload:
            payload["result_key"] = run.step.result_key


def state_if_small(run: RunState) -> dict[str, object]:
    """A small state goes in the payload, which saves the executor a query."""
    return {} if run.row.state is None else {"state": msgspec.Raw(run.row.state)}


class JobStep(Behaviour):
    def resume(self) -> None:
        self.run.charge(cost_units=0)
        if self.run.round.is_spoiled and self.unit.room(self.run) <= self.run.round.room:
            self.unit.drop_outputs(self.run)
        self.unit.cancel_jobs(self.run, CancelScope.BURIED, "its workflow was retried")
        self._launch(self.unit.outputs(self.run))

    def look(self) -> Done | None:
        run = self.run
        if run.round.done < run.needed:
            if run.round.pending > len(run.progress.spending):  # or none is left to hold back
                run.charge(cost_units=0)  # an overdrawn run starts no other branch, and no retry
            return None
        if run.round.pending:
            self.unit.cancel_jobs(run, CancelScope.RUNNING, "enough other items had succeeded")
        run.round.is_spoiled = True  # until the state has taken them in
        return self.gather()

    def gather(self) -> Done:
        """The outputs so far, as changes to the state."""
        texts = self.unit.outputs(self.run).values()
        return self._combine(msgspec.json.decode(f"[{','.join(texts)}]"))

    def _launch(self, finished: Collection[int] = ()) -> None:
        round = self.run.round
        round.token, round.done, round.is_spoiled = new_token(), len(finished), False
        round.cause = round.job_id = None
        round.room = self.unit.room(self.run)
        if round.done < self.run.needed:
            self.run.new_jobs += self._jobs(finished)
            round.pending = round.total - round.done

    @abstractmethod
    def _jobs(self, finished: Collection[int]) -> Iterator[Draft]: ...

    @abstractmethod
    def _combine(self, outputs: list[Any]) -> Done: ...


class Branches(JobStep):
    def start(self) -> None:
        self.run.charge(cost_units=sum(work.cost for work in self.step.work))
        self.run.round.total = len(self.step.work)
        self._launch()

    def _jobs(self, finished: Collection[int]) -> Iterator[Draft]:
        run = self.run
        for branch, work in enumerate(self.step.work):
            if branch not in finished:
                yield job_for(run, work, branch, round=run.round.token, **state_if_small(run))

    def _combine(self, outputs: list[Any]) -> Done:
        changes = {key: value for output in outputs if output for key, value in output.items()}
        return Done(changes, changes.pop(NEXT_STEP, None))


class ForEach(JobStep):
    def start(self) -> None:
        run, count = self.run, len(self.list_in_state())
        run.check("for_each_items", count)
        run.charge(cost_units=count * self.step.work[0].cost)
        run.progress.used["for_each_items"] = max(run.used("for_each_items"), count)
        run.round.total = count
        self._launch()

    def look(self) -> Done | None:
        round = self.run.round
        round.is_spoiled = True
        self.unit.check_size(self.run, round.output_bytes)  # the join reads them all into memory
        round.is_spoiled = False
        return super().look()

    def _jobs(self, finished: Collection[int]) -> Iterator[Draft]:
        run, [work] = self.run, self.step.work
        for branch, item in enumerate(self.list_in_state()):
            if branch not in finished:
                yield job_for(run, work, branch, round=run.round.token, item=item)

    def _combine(self, outputs: list[Any]) -> Done:
        return Done(self.under_result_key(outputs))
