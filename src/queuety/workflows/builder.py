"""A workflow that is given its steps and budgets, and then dispatched."""

from __future__ import annotations

from collections.abc import Callable
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Self

from queuety import checks
from queuety.errors import PayloadError
from queuety.jobs.backoff import Duration
from queuety.jobs.options import Priority
from queuety.jobs.payloads import encode_json
from queuety.workflows.handle import WorkflowHandle
from queuety.workflows.sequence import StepSequence

if TYPE_CHECKING:
    from queuety.core import Core
    from queuety.store.transaction import Transaction


class Workflow(StepSequence):
    """A definition: each `dispatch` starts a new run of it."""

    def __init__(self, core: Core, name: str) -> None:
        self._core = core
        self._name = name
        self._notes = []
        self._options: dict[str, object] = {}
        self._budgets: dict[str, int] = {}
        self._within: Duration | None = None
        self._compensates_on_failure = False
        self._key: str | int | None = None
        self._connection: object = None

    def on_queue(self, name: str) -> Self:
        self._options["queue"] = name
        return self

    def with_priority(self, priority: Priority | int | str) -> Self:
        self._options["priority"] = priority
        return self

    def max_attempts(self, attempts: int) -> Self:
        self._options["max_attempts"] = attempts
        return self

    def max_cost_units(self, units: int) -> Self:
        self._budgets["cost_units"] = units
        return self

    def max_transitions(self, steps: int) -> Self:
        self._budgets["transitions"] = steps
        return self

    def max_for_each_items(self, items: int) -> Self:
        self._budgets["for_each_items"] = items
        return self

    def max_state_bytes(self, size: int) -> Self:
        self._budgets["state_bytes"] = size
        return self

    def max_started_workflows(self, children: int) -> Self:
        self._budgets["started_workflows"] = children
        return self

    def must_complete_within(self, duration: Duration) -> Self:
        self._within = duration
        return self

    def compensate_on_failure(self) -> Self:
        """Run the compensations when the run fails, as well as when it is cancelled."""
        self._compensates_on_failure = True
        return self

    def idempotency_key(self, key: str | int) -> Self:
        """While a run of this workflow with this key is kept, `dispatch` gives that run."""
        self._key = key
        return self

    def using(self, connection: object) -> Self:
        """Write in this connection's transaction."""
        self._connection = connection
        return self

    def dispatch(
        self,
        state: dict[str, Any] | None = None,
        *,
        connection: object = None,
        idempotency_key: str | int | None = None,
    ) -> WorkflowHandle:
        send = self._prepare(state, idempotency_key)
        return send(self._connection if connection is None else connection)

    async def adispatch(
        self,
        state: dict[str, Any] | None = None,
        *,
        connection: object = None,
        idempotency_key: str | int | None = None,
    ) -> WorkflowHandle:
        joined = self._connection if connection is None else connection
        return await self._core.outbox.awaited(joined, self._prepare(state, idempotency_key))

    def _prepare(self, state: object, key: object) -> Callable[[object], WorkflowHandle]:
        from queuety.workflows.planning import Planner  # which imports this module

        if state is not None and not isinstance(state, dict):
            raise PayloadError(f"a run's state must be a dict, not {type(state).__name__}")
        plan, core = Planner(self).plan(), self._core
        text = encode_json(dict(state or {}), core.settings.max_payload_bytes, "state")
        digest = self._digest(self._key if key is None else key)
        is_duplicate = False

        def write(tx: Transaction) -> int:
            from queuety.workflows.steering import start

            nonlocal is_duplicate
            run_id, is_duplicate = start(tx, plan, text, digest)
            return run_id

        def send(connection: object) -> WorkflowHandle:
            jobs = [work.job for step in plan.steps for work in step.work]
            run_id = core.outbox.send_owned(
                "workflow", jobs, connection, write, name=plan.name, state=text
            )
            return WorkflowHandle(core.app, run_id, is_duplicate)

        return send

    def _digest(self, key: object) -> str | None:
        if key is None:
            return None
        identity = self._name, checks.key("idempotency_key", key)
        return sha256(ascii(identity).encode()).hexdigest()

    def __repr__(self) -> str:
        return f"<Workflow {self._name}>"
