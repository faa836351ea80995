"""What the built-in limits share: ask a gate for room, and obey `on_limit` if there is none."""

from __future__ import annotations

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias

from msgspec.structs import replace

from queuety.errors import Defer, LimitReached
from queuety.jobs.demands import Demand, describe_gate
from queuety.jobs.ids import is_run
from queuety.middleware.attempt import AsyncNext, Next, SupervisedAttempt, this_attempt
from queuety.support import checks

if TYPE_CHECKING:
    from concurrent.futures import Future

OnLimit: TypeAlias = Literal["skip", "fail", "defer"]

ASK_AGAIN_AFTER = 0.25  # by then a job that was claimed ahead has started, or been handed back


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
        if not (answer := self._ask(attempt, demand).result()):
            return self._turn_away(attempt, demand, is_certain=answer is not None)
        with self._watching(attempt, demand):
            return next(job)

    async def ahandle(self, job: Any, next: AsyncNext) -> Any:
        """`handle`, for an async job."""
        import asyncio

        attempt = this_attempt()
        demand = self._demand_of(attempt)
        if not (answer := await asyncio.wrap_future(self._ask(attempt, demand))):
            return self._turn_away(attempt, demand, is_certain=answer is not None)
        with self._watching(attempt, demand):
            return await next(job)

    @abstractmethod
    def _demand(self, key: str) -> Demand: ...

    def _demand_of(self, attempt: SupervisedAttempt) -> Demand:
        demand = self._demand(self.key or attempt.handler_name)
        return replace(demand, again=True) if demand.window and attempt.was_called else demand

    def _ask(self, attempt: SupervisedAttempt, demand: Demand) -> Future[bool | None]:
        return attempt.ask(demand, defers=self.on_limit == "defer")

    def _watching(self, attempt: SupervisedAttempt, demand: Demand) -> AbstractContextManager[None]:
        return nullcontext()

    def _turn_away(self, attempt: SupervisedAttempt, demand: Demand, *, is_certain: bool) -> Any:
        if not is_certain and (self.on_limit != "defer" or attempt.was_called):
            raise Defer(ASK_AGAIN_AFTER)
        reason = f"{describe_gate(demand.gate)} turned it away"
        # A job that a middleware calls again has run already, so it cannot be left unrun.
        if self.on_limit == "fail" or attempt.was_called:
            raise self._error(reason)
        # A workflow cannot go on without its step, so a step is never skipped.
        if self.on_limit == "defer" or is_run(attempt.assignment.owner):
            attempt.park(demand)
        attempt.skip_reason = reason
