"""Running a step as a job."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import isawaitable, iscoroutinefunction
from typing import Any

from queuety.errors import Bury
from queuety.jobs.context import current_job
from queuety.jobs.handlers import Handler, HandlerCall
from queuety.jobs.options import CheckedOptions
from queuety.jobs.outages import deferred_by_outage
from queuety.jobs.owners import owner_of_current_job
from queuety.serialization import decode_json
from queuety.support.threads import in_thread
from queuety.workflows.prefixes import STEP_PREFIX
from queuety.workflows.steps import code, state_cache
from queuety.workflows.steps.names import load_step


@dataclass
class _StepCall(HandlerCall):
    step: Any = field(repr=False)

    def failed(self, error: BaseException) -> Any:
        return self.step.failed(error)


class StepHandler(Handler):
    def __init__(self, name: str, roots: Collection[str]) -> None:
        self.name = name
        self.cls = load_step(name.removeprefix(STEP_PREFIX), roots)
        self.is_async = iscoroutinefunction(code.function_of(self.cls))
        self.failed_hook = getattr(self.cls, "failed", None)

    def restore(self, payload: str) -> _StepCall:
        return _StepCall(self.name, decode_json(payload), code.instance_of(self.cls))

    def options(self, job: object) -> CheckedOptions:
        return {}  # they were read when the run was dispatched

    def middleware(self, job: _StepCall) -> Sequence[object]:
        return code.middleware_of(self.name, job.step)

    def call(self, job: _StepCall) -> Any:
        if owner_of_current_job("workflow") is None:
            raise Bury(f"{self.name} is a step, and runs only in a workflow")
        if self.is_async:
            return self._acall(job)
        state = state_cache.at_hand(job.payload)
        return _apply(job, _fetch(job.payload) if state is None else state)

    async def _acall(self, job: _StepCall) -> Any:
        state = state_cache.at_hand(job.payload)
        if state is None:
            state = await in_thread(lambda: _fetch(job.payload))
        result = _apply(job, state)
        return await result if isawaitable(result) else result


def _fetch(payload: dict[str, Any]) -> dict[str, Any] | None:
    with deferred_by_outage():
        state = state_cache.fetch(current_job().app._core, payload)
    if state is None and "round" not in payload:
        raise Bury(f"workflow run {payload['workflow']} has been purged, and its state with it")
    return state


def _apply(job: _StepCall, state: Mapping[str, Any] | None) -> Any:
    if state is None:
        return None
    handle, payload = code.function_of(job.step), job.payload
    # A compensation has its step's output.
    given = (
        [state, payload["item"]] if "item" in payload else [{**state, **payload.get("output", {})}]
    )
    if "secret" not in payload:
        return handle(*given)
    from queuety.workflows.steps.secret_calls import call_with_secrets

    return call_with_secrets(handle, given, payload)
