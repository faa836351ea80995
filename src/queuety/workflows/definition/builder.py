"""A workflow that is given its steps and budgets, and then dispatched."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

from queuety.config.backoff import Duration
from queuety.jobs.options import Priority
from queuety.jobs.tags import GivenTags, check_tags
from queuety.workflows.definition.hook_methods import HookMethods
from queuety.workflows.definition.starting import (
    encode_state,
    encrypted_state,
    key_digest,
    start_run,
)
from queuety.workflows.definition.step_methods import StepSequence
from queuety.workflows.handle import WorkflowHandle

if TYPE_CHECKING:
    from queuety.core import Core


class Workflow(StepSequence, HookMethods):
    """A definition: each `dispatch` starts a new run of it."""

    def __init__(self, core: Core, name: str, version: int | None = None) -> None:
        self._core = core
        self._name = name
        self._version = version
        self._tags: dict[str, str | int | None] = {}
        self._notes = []
        self._options: dict[str, object] = {}
        self._budgets: dict[str, int] = {}
        self._within: Duration | None = None
        self._compensates_on_failure = False
        self._key: str | int | None = None
        self._connection: object = None

    def on_queue(self, name: str) -> Self:
        """Put each step on this queue, unless it names its own."""
        self._options["queue"] = name
        return self

    def with_priority(self, priority: Priority | int | str) -> Self:
        """Give each step this priority, unless it has its own."""
        self._options["priority"] = priority
        return self

    def tags(self, tags: GivenTags | None = None, /, **named: str | int | None) -> Self:
        """Add these tags to each run, and its jobs and children. None removes an inherited one."""
        self._tags |= check_tags("tags", {} if tags is None else tags) | check_tags("tags", named)
        return self

    def max_attempts(self, attempts: int) -> Self:
        """Try each step at most this many times, unless it has its own number."""
        self._options["max_attempts"] = attempts
        return self

    def max_cost_units(self, units: int) -> Self:
        """Limit what a run's steps, items and children may cost, with what steps `spend`."""
        self._budgets["cost_units"] = units
        return self

    def max_transitions(self, steps: int) -> Self:
        """Limit how many steps a run may enter, counting waits and each pass of a loop."""
        self._budgets["transitions"] = steps
        return self

    def max_for_each_items(self, items: int) -> Self:
        """Limit the items of any one `for_each`."""
        self._budgets["for_each_items"] = items
        return self

    def max_state_bytes(self, size: int) -> Self:
        """Limit the size of a run's state, as JSON."""
        self._budgets["state_bytes"] = size
        return self

    def max_started_workflows(self, children: int) -> Self:
        """Limit how many children a run may start."""
        self._budgets["started_workflows"] = children
        return self

    def must_complete_within(self, duration: Duration) -> Self:
        """Fail a run that takes longer than this, and stop its jobs and children."""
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
        """Check the definition, and start a run with this first state."""
        send = self._prepare(state, idempotency_key)
        return send(self._connection if connection is None else connection)

    async def adispatch(
        self,
        state: dict[str, Any] | None = None,
        *,
        connection: object = None,
        idempotency_key: str | int | None = None,
    ) -> WorkflowHandle:
        """`dispatch`, without blocking the event loop."""
        joined = self._connection if connection is None else connection
        return await self._core.dispatcher.awaited(joined, self._prepare(state, idempotency_key))

    def _prepare(self, state: object, key: object) -> Callable[[object], WorkflowHandle]:
        from queuety.workflows.definition.planner import Planner  # which imports this module

        core = self._core
        text, plan = encode_state(core, state), Planner(self).plan()
        stored = encrypted_state(core, plan, text)
        digest = key_digest(self._name, self._key if key is None else key)
        return lambda connection: start_run(core, plan, text, digest, connection, stored)

    def __repr__(self) -> str:
        return f"<Workflow {self._name}>"
