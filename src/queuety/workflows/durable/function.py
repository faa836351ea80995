"""`@durable`, which makes an async function a workflow."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Iterable
from functools import update_wrapper
from typing import (
    Any,
    Concatenate,
    Generic,
    ParamSpec,
    Protocol,
    Self,
    TypeAlias,
    TypedDict,
    TypeVar,
    Unpack,
    overload,
)

from queuety.config.backoff import Duration
from queuety.dispatch.items import Item
from queuety.dispatch.pending import OptionsBuilder
from queuety.dispatch.protocol import DispatchCore
from queuety.jobs.calls import FunctionCall
from queuety.jobs.options import Priority
from queuety.jobs.tags import GivenTags
from queuety.serialization import encode_job
from queuety.workflows.definition.hook_methods import HookMethods
from queuety.workflows.definition.starting import key_digest, start_run
from queuety.workflows.durable.definition import Definition
from queuety.workflows.durable.run import Run
from queuety.workflows.handle import WorkflowHandle
from queuety.workflows.plan import Plan

P = ParamSpec("P")
R = TypeVar("R")
Body: TypeAlias = Callable[Concatenate[Run, P], Coroutine[Any, Any, R]]


class DurableOptions(TypedDict, total=False):
    """A run's budgets, and the options of those of its steps that have none of their own."""

    queue: str | None
    priority: Priority | int | str | None
    max_attempts: int | None
    max_cost_units: int | None
    max_transitions: int | None
    max_for_each_items: int | None
    max_state_bytes: int | None
    max_started_workflows: int | None
    must_complete_within: Duration | None
    share_budget: bool


class PendingRun(OptionsBuilder[WorkflowHandle[R]], HookMethods):
    """A run of a durable function that has not been written yet. End it with `dispatch()`."""

    def __init__(self, definition: Definition, arguments: FunctionCall) -> None:
        super().__init__(None)
        self._definition = definition
        self._arguments = arguments
        self._key: str | int | None = None

    def idempotency_key(self, key: str | int) -> Self:
        """While a run of this function with this key is kept, `dispatch` gives that run."""
        self._check_unsent()
        self._key = key
        return self

    def on_queue(self, name: str) -> Self:
        """Run the function on this queue, and each step that does not name its own."""
        return self._with(queue=name)

    def with_priority(self, priority: Priority | int | str) -> Self:
        """Give the function this priority, and each step that does not have its own."""
        return self._with(priority=priority)

    def tags(self, tags: GivenTags | None = None, /, **named: str | int | None) -> Self:
        """Add these tags to the run's jobs and children. None removes an inherited one."""
        return self._with(tags=tags)._with(tags=named)

    def _add_hook(self, kind: str, item: Item) -> Self:
        self._check_unsent()
        return super()._add_hook(kind, item)

    def _planned(self, core: DispatchCore, *, is_template: bool = False) -> tuple[Plan, str]:
        """The run's plan, and its arguments as they are stored."""
        plan, keyring = self._definition.plan({}, self._options), core.registry.keyring
        plan.hooks = self._draft_hooks(core, plan.step_options | self._options)
        if self._definition.has_secret_result:
            keyring.require(f"the result of {plan.name}")
        most = core.settings.max_payload_bytes
        return plan, encode_job(self._arguments, most, keyring, is_template=is_template)

    def _send(self, connection: object) -> WorkflowHandle[R]:
        core = self._core
        plan, stored = self._planned(core)
        digest = key_digest(plan.name, self._key)
        plain = core.registry.keyring.plain(stored)
        return start_run(core, plan, plain, digest, connection, stored)

    def __repr__(self) -> str:
        return f"<PendingRun {self._definition.name}>"


class DurableFunction(Generic[P, R]):
    """What `@durable` gives. Dispatch it, or give it to `run.call`."""

    __name__: str
    __qualname__: str

    def __init__(self, definition: Definition) -> None:
        update_wrapper(self, definition.function)
        self._definition = definition
        self._workflow_name = definition.name

    def __call__(self, run: Run, /, *args: P.args, **kwargs: P.kwargs) -> Coroutine[Any, Any, R]:
        """Call the function itself, so that its steps become those of `run`."""
        return self._definition.function(run, *args, **kwargs)

    def dispatch(self, /, *args: P.args, **kwargs: P.kwargs) -> WorkflowHandle[R]:
        """Start a run with these arguments."""
        return self.pending(*args, **kwargs).dispatch()

    async def adispatch(self, /, *args: P.args, **kwargs: P.kwargs) -> WorkflowHandle[R]:
        """`dispatch`, without blocking the event loop."""
        return await self.pending(*args, **kwargs).adispatch()

    def pending(self, /, *args: P.args, **kwargs: P.kwargs) -> PendingRun[R]:
        """The run for these arguments. Give it options, and then dispatch it."""
        return PendingRun(self._definition, self._definition.arguments(*args, **kwargs))

    def __reduce__(self) -> str:
        return self.__qualname__  # pickled and copied as a function is

    def __repr__(self) -> str:
        return f"<durable {self._definition.name}>"


class _Decorator(Protocol):
    def __call__(self, function: Body[P, R], /) -> DurableFunction[P, R]: ...


@overload
def durable(
    function: Body[P, R],
    /,
    *,
    name: str | None = None,
    aliases: Iterable[str] = (),
    version: int = 1,
    **options: Unpack[DurableOptions],
) -> DurableFunction[P, R]: ...
@overload
def durable(
    *,
    name: str | None = None,
    aliases: Iterable[str] = (),
    version: int = 1,
    **options: Unpack[DurableOptions],
) -> _Decorator: ...
def durable(
    function: Callable[..., Any] | None = None,
    /,
    *,
    name: str | None = None,
    aliases: Iterable[str] = (),
    version: int = 1,
    **options: Unpack[DurableOptions],
) -> Any:
    """Make an `async def` a workflow. It takes a `Run`, and then its own arguments.

    It is run again from the top whenever a worker needs to, with the results that were recorded.
    So it must do the same each time, and leave all else to its steps.
    """

    def decorate(function: Callable[..., Any]) -> DurableFunction[..., Any]:
        return DurableFunction(Definition(function, name, aliases, version, options))

    return decorate if function is None else decorate(function)
