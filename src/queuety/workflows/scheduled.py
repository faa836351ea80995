"""The job by which a schedule starts a run. Its payload is the run's plan and first state."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import msgspec
from msgspec import Raw

from queuety.core import Core
from queuety.errors import Defer, OptionError
from queuety.jobs import tags
from queuety.jobs.context import current_job
from queuety.jobs.drafts import Draft, make_draft
from queuety.jobs.handlers import Handler, HandlerCall
from queuety.jobs.options import CheckedOptions, check_options
from queuety.jobs.outages import deferred_by_outage
from queuety.serialization import decode_payload
from queuety.store.orchestration.schedules import run_key
from queuety.support import checks
from queuety.workflows.definition.builder import Workflow
from queuety.workflows.definition.planner import Planner
from queuety.workflows.definition.starting import encode_state, encrypted_state, start_run
from queuety.workflows.durable.function import PendingRun
from queuety.workflows.plan import Plan, decode_plan, unknown_in_plan
from queuety.workflows.prefixes import START_PREFIX

PAUSE_FOR_NEWER_WORKER = 10  # seconds


class _Start(msgspec.Struct):
    state: Raw
    plan: Raw


def draft_start(core: Core, workflow: Workflow | PendingRun[object], state: object) -> Draft:
    token = tags.block_tags.set({})  # a schedule inherits none
    try:
        plan, text, options = _planned(core, workflow, state)
    finally:
        tags.block_tags.reset(token)
    if workflow._key is not None or workflow._connection is not None:
        raise OptionError(
            f"a scheduled workflow cannot take idempotency_key or using, as {plan.name!r} does: "
            "each tick starts a run of its own"
        )
    options = {name: options[name] for name in ("queue", "priority") if name in options}
    handler = checks.name("a scheduled workflow's name", START_PREFIX + plan.name)
    payload = msgspec.json.encode(_Start(Raw(text), Raw(plan.encode()))).decode()
    return make_draft(handler, payload, options, core.settings.max_attempts)


def _planned(
    core: Core, workflow: Workflow | PendingRun[object], state: object
) -> tuple[Plan, str, CheckedOptions]:
    """The plan, the state as it is stored, and the options of its steps."""
    if isinstance(workflow, Workflow):
        plan = Planner(workflow).plan()
        text = encrypted_state(core, plan, encode_state(core, state))
        return plan, text, check_options(workflow._options)
    workflow._accounted_for = True
    if state is not None:
        raise OptionError("a pending run has its arguments already, and takes no payload")
    plan, text = workflow._planned(core, is_template=True)
    return plan, text, plan.step_options


@dataclass
class _StartCall(HandlerCall):
    start: _Start = field(repr=False)


class StartHandler(Handler):
    is_async = False

    def __init__(self, name: str) -> None:
        self.name = name

    def restore(self, payload: str) -> _StartCall:
        start = msgspec.json.decode(payload, type=_Start)
        return _StartCall(self.name, decode_payload(payload), start)

    def options(self, job: object) -> CheckedOptions:
        return {}

    def middleware(self, job: object) -> Sequence[object]:
        return ()

    def call(self, job: _StartCall) -> int:
        """Gives the run's id. A second attempt finds the run of the first, by its key."""
        plan, state = str(job.start.plan, "utf-8"), str(job.start.state, "utf-8")
        if unknown_in_plan(plan):  # starting it here would drop what is unknown
            raise Defer(PAUSE_FOR_NEWER_WORKER)
        running = current_job()
        key = run_key(running.id)
        with deferred_by_outage():
            return start_run(running.app._core, decode_plan(plan), state, key, False).id
