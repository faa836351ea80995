"""Running a step as a job."""

from __future__ import annotations

import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import isawaitable, iscoroutinefunction
from typing import Any

from queuety.context import current_job
from queuety.errors import Bury, UnknownHandler
from queuety.jobs.handlers import HandlerCall
from queuety.jobs.names import import_name, load
from queuety.jobs.options import CheckedOptions
from queuety.jobs.outages import deferred_by_outage
from queuety.jobs.payloads import decode_json
from queuety.owning import owner_of_current_job
from queuety.threads import in_thread
from queuety.workflows import code, states


@dataclass
class _StepCall(HandlerCall):
    step: Any = field(repr=False)

    def failed(self, error: BaseException) -> Any:
        return self.step.failed(error)


class StepHandler:
    def __init__(self, name: str, roots: Collection[str]) -> None:
        self.name = name
        self.cls = _load_step(name.removeprefix(code.PREFIX), roots)
        self.is_async = iscoroutinefunction(code.function_of(self.cls))
        self.has_failed_hook = code.has_failed_hook(self.cls)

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
        state = states.at_hand(job.payload)
        return _apply(job, _fetch(job.payload) if state is None else state)

    async def _acall(self, job: _StepCall) -> Any:
        state = states.at_hand(job.payload)
        if state is None:
            state = await in_thread(lambda: _fetch(job.payload))
        result = _apply(job, state)
        return await result if isawaitable(result) else result


def _fetch(payload: dict[str, Any]) -> dict[str, Any] | None:
    with deferred_by_outage():
        state = states.fetch(current_job().app._core, payload)
    if state is None and "round" not in payload:
        raise Bury(f"workflow run {payload['workflow']} has been purged, and its state with it")
    return state


def _apply(job: _StepCall, state: Mapping[str, Any] | None) -> Any:
    if state is None:
        return None
    handle = code.function_of(job.step)
    if "item" in job.payload:
        return handle(state, job.payload["item"])
    return handle({**state, **job.payload.get("output", {})})  # a compensation has its step's


def _load_step(name: str, roots: Collection[str]) -> Any:
    """A row must not be able to reach `os.system`, by its own name or through users' imports."""
    target, package = load(name, roots), name.partition(".")[0]
    is_own = package in roots or package not in sys.stdlib_module_names - {"__main__"}
    has_name = hasattr(target, "__qualname__") and getattr(target, "__module__", None)
    if not (is_own and has_name and import_name(target) == name):
        raise UnknownHandler(f"no step is named {name!r}")
    return target
