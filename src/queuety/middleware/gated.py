"""What the built-in limits share: ask a gate for room, and obey `on_limit` if there is none."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias

from msgspec.structs import replace

from queuety.errors import LimitReached
from queuety.jobs.demands import Demand, Verdict, describe_gate
from queuety.jobs.ids import is_run
from queuety.middleware.attempt import AsyncNext, Next, SupervisedAttempt, this_attempt
from queuety.support import checks

if TYPE_CHECKING:
    from concurrent.futures import Future

OnLimit: TypeAlias = Literal["skip", "fail", "defer"]

ASK_AGAIN_AFTER = 0.25  # as TAKE_BACK_AFTER, by when the other job has started or gone back


class GatedMiddleware(ABC):
    _error: ClassVar[type[LimitReached]]

    def __init__(self, key: str | int | None, on_limit: OnLimit) -> None:
        name = type(self).__name__
        self.key = None if key is None else checks.key(f"the key of {name}", key)
        self.on_limit = checks.choice(f"on_limit of {name}", on_limit, ("skip", "fail", "defer"))

    def handle(self, job: Any, next: Next) -> Any:
        """Call `next` if there is room, and otherwise do as `on_limit` says."""
        attempt = this_attempt()
        demand = self._demand_of(attempt)
        while (verdict := self._ask(attempt, demand).result()) is None:
            self._park_if_unstarted(attempt, demand)
            time.sleep(ASK_AGAIN_AFTER)
        if not verdict:
            return self._turn_away(attempt, demand)
        with self._watching(attempt, demand):
            return next(job)

    async def ahandle(self, job: Any, next: AsyncNext) -> Any:
        """`handle`, for an async job."""
        import asyncio

        attempt = this_attempt()
        demand = self._demand_of(attempt)
        while (verdict := await asyncio.wrap_future(self._ask(attempt, demand))) is None:
            self._park_if_unstarted(attempt, demand)
            await asyncio.sleep(ASK_AGAIN_AFTER)
        if not verdict:
            return self._turn_away(attempt, demand)
        with self._watching(attempt, demand):
            return await next(job)

    @abstractmethod
    def _demand(self, key: str) -> Demand: ...

    def _demand_of(self, attempt: SupervisedAttempt) -> Demand:
        demand = self._demand(self.key or attempt.handler_name)
        return replace(demand, again=True) if demand.window and attempt.was_called else demand

    def _ask(self, attempt: SupervisedAttempt, demand: Demand) -> Future[Verdict]:
        return attempt.ask(demand, defers=self.on_limit == "defer")

    def _watching(self, attempt: SupervisedAttempt, demand: Demand) -> AbstractContextManager[None]:
        return nullcontext()

    def _park_if_unstarted(self, attempt: SupervisedAttempt, demand: Demand) -> None:
        """While its lock is only on offer to another job, a job is neither skipped nor failed.

        Nor does it wait at the gate: if the other job went back, the lock would be kept for this
        one before it had started, and would turn the other away.
        """
        if not attempt.was_called:
            attempt.park(demand, ASK_AGAIN_AFTER)

    def _waits_for_room(self, attempt: SupervisedAttempt) -> bool:
        """A workflow cannot go on without its step, so a step is never skipped."""
        is_step = is_run(attempt.assignment.owner)
        return self.on_limit == "defer" or (self.on_limit == "skip" and is_step)

    def _turn_away(self, attempt: SupervisedAttempt, demand: Demand) -> Any:
        reason = f"{describe_gate(demand.gate)} turned it away"
        # A job that a middleware calls again has run already, so it cannot be left unrun.
        if self.on_limit == "fail" or attempt.was_called:
            raise self._error(reason)
        if self._waits_for_room(attempt):
            attempt.park(demand)
        attempt.skip_reason = reason
