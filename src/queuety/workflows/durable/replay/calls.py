"""Checking and encoding the calls that a function makes."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

import msgspec

from queuety.dispatch.drafting import draft
from queuety.dispatch.pending import PendingJob, parts_of
from queuety.errors import OptionError, UnknownHandler, WorkflowStateError
from queuety.jobs.calls import FunctionCall, call_class_of
from queuety.jobs.drafts import Draft
from queuety.jobs.handlers import names_of
from queuety.jobs.job import Job
from queuety.jobs.names import load
from queuety.jobs.options import CheckedOptions
from queuety.jobs.policy import decode_policy
from queuety.serialization import CORRECTIONS_KEY, canonical, decode_json, encode_job
from queuety.support import checks
from queuety.support.annotations import signature
from queuety.workflows.durable.definition import definition_of
from queuety.workflows.durable.history import Called, CallKind
from queuety.workflows.durable.replay.plain_steps import class_of_function
from queuety.workflows.durable.replay.tasks import Pause
from queuety.workflows.durable.run import Signal
from queuety.workflows.durable.turns import NewCall
from queuety.workflows.plan import Work
from queuety.workflows.prefixes import CALL_PREFIX

if TYPE_CHECKING:
    from queuety.core import Core

_SCALARS = (str, int, float, bool)


class Call(Pause):
    def __init__(
        self,
        request: NewCall,
        decode: Callable[[str], Any],
        target: object = None,
        aliases: Sequence[str] = (),
    ) -> None:
        self.request = request
        self.entry = request.entry
        self.decode = decode
        self._target = target
        self._aliases = aliases

    def goes_by(self, name: str) -> bool:
        """Whether this is its name, an alias, or what its module still calls it too."""
        if name == self.entry.name or name in self._aliases:
            return True
        try:
            found = load(name, ())
        except UnknownHandler:
            return False
        return self._target in (found, call_class_of(found) or definition_of(found) or found)


class Calls:
    def __init__(self, core: Core, step_options: CheckedOptions) -> None:
        self.hears_signals = True
        self.unawaited: dict[Call, None] = {}
        self._core = core
        self._step_options = step_options

    def step(self, target: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Call:
        job, payload, options, connection = parts_of(_job_for(target, args, kwargs))
        registry = self._core.registry
        handler = registry.of_class(type(job)) if isinstance(job, Job) else registry.find(job)
        if self._step_options:
            declared = handler.options(job) if handler and isinstance(job, Job) else {}
            unsaid = self._step_options.keys() - declared.keys()
            options = {**{name: self._step_options[name] for name in unsaid}, **options}
        drafted = draft(self._core, job, payload, options)
        name = drafted.handler.removeprefix(CALL_PREFIX)
        _check_can_be_step(name, drafted, connection)
        work = Work(drafted, decode_policy(drafted.policy).cost_units or 1)
        request = NewCall(Called(0, CallKind.STEP, name, _digest(job, drafted.payload)), work)
        if not (handler and isinstance(job, Job)):
            return self._made(Call(request, decode_json, job))
        origin = target if name != drafted.handler else type(job)
        return self._made(Call(request, handler.decode_step_result, origin, names_of(type(job))))

    def child(self, target: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Call:
        if (child := definition_of(target)) is None:
            raise checks.refusal("what run.call runs", "a @durable function", target)
        arguments = child.arguments(*args, **kwargs)
        core = self._core
        text = encode_job(arguments, core.settings.max_payload_bytes, core.registry.keyring)
        entry = Called(0, CallKind.CHILD, child.name, _digest(arguments, text))
        request = NewCall(entry, plan=child.plan(self._step_options, {}).encode(), arguments=text)
        return self._made(Call(request, child.result.decode, child, child.names))

    def sleep(self, duration: object) -> Call:
        seconds = checks.duration("the time to sleep", duration)
        request = NewCall(Called(0, CallKind.SLEEP, "", ""), seconds=seconds)
        return self._made(Call(request, decode_json))

    def signal(self, names: Sequence[str], timeout: object) -> Call:
        if not self.hears_signals:
            raise WorkflowStateError("a cancelled run takes no more signals, so it cannot wait")
        if not names:
            raise OptionError("run.wait_for_signal() needs the name of a signal")
        signals = tuple(checks.name("a signal's name", name) for name in names)
        seconds = None if timeout is None else checks.duration("timeout", timeout)
        entry = Called(0, CallKind.SIGNAL, ", ".join(sorted(signals)), "")
        return self._made(Call(NewCall(entry, seconds=seconds, signals=signals), _decode_signal))

    def _made(self, call: Call) -> Call:
        self.unawaited[call] = None
        return call


def _job_for(target: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Job | PendingJob:
    if isinstance(target, Job | PendingJob):
        if args or kwargs:
            raise OptionError(f"{target!r} has its arguments already")
        return target
    if inspect.iscoroutine(target):
        target.close()
        name = target.__name__
        raise OptionError(f"write run.step({name}, ...), not run.step({name}(...))")
    if definition_of(target):
        raise OptionError(f"{target.__name__} is a durable function: give it to run.call")
    is_class = isinstance(target, type) and issubclass(target, Job)
    cls = target if is_class else call_class_of(target) or class_of_function(target)
    job: Job = cls(*args, **kwargs)
    return job


def _check_can_be_step(name: str, drafted: Draft, connection: object) -> None:
    if drafted.unique_key:
        raise OptionError(f"the step {name} cannot be unique: give the run an idempotency_key")
    drafted.refuse_debounce("a workflow's step")
    policy = decode_policy(drafted.policy)
    if policy.sequence_key and policy.sequence_on_burial != "continue":
        raise OptionError(
            f'the step {name} needs sequence_on_burial="continue": a failure that its function '
            "catches would hold the sequence for good"
        )
    if policy.chunk_size:
        raise OptionError(f"the step {name} cannot use handle_many: a step runs by itself")
    if drafted.after:
        raise OptionError(f"the step {name} cannot wait for other jobs: await those as steps")
    if connection is not None:
        raise OptionError(f"the step {name} is written in its run's transaction, and no other")


def _digest(job: object, payload: str) -> str:
    """Defaults are left out, so that a step may gain a parameter while runs are in flight."""
    cls: type = type(job)
    defaults = _defaults_of(cls) if isinstance(job, Job) else {}
    if defaults or CORRECTIONS_KEY in payload:
        data = msgspec.json.decode(payload, type=dict[str, msgspec.Raw])
        data.pop(CORRECTIONS_KEY, None)
        for name, default in defaults.items():
            value = getattr(job, name, data)
            if value is default or (type(value) in _SCALARS and value == default):
                data.pop(name, None)
        payload = msgspec.json.encode(data).decode()
    return blake2b(canonical(payload), digest_size=8).hexdigest()


@lru_cache(maxsize=1024)
def _defaults_of(cls: type) -> dict[str, object]:
    declared = cls._signature if issubclass(cls, FunctionCall) else signature(cls)
    parameters = declared.parameters.values()
    return {each.name: each.default for each in parameters if each.default is not each.empty}


def _decode_signal(text: str) -> Signal | None:
    found = decode_json(text)
    return Signal(*found) if found else None
