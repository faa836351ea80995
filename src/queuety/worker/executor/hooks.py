"""Running `failed()` and catch handlers, which arrive as hidden jobs."""

from __future__ import annotations

from collections.abc import Sequence
from inspect import iscoroutinefunction
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from queuety.jobs.attempts import Assignment, HookCall
from queuety.jobs.catch_handlers import call_catch
from queuety.jobs.handlers import Handler
from queuety.jobs.names import load
from queuety.jobs.options import CheckedOptions
from queuety.jobs.outages import deferred_by_outage
from queuety.support import redaction
from queuety.worker.executor.attempt import Attempt

if TYPE_CHECKING:
    from queuety.core import Core
    from queuety.jobs.records import JobRecord

MOST_KEPT_ERRORS = 1000


class Kept(NamedTuple):
    error: BaseException
    payload: str | None = None  # spares failed() a read, and the import of the store before it
    secrets: frozenset[str] = frozenset()  # which the error may quote


class KeptErrors:
    """The exceptions of buried jobs, until their hooks have had them."""

    def __init__(self) -> None:
        self._kept: dict[tuple[int, int], list[Kept]] = {}

    def keep(self, assignment: Assignment, error: BaseException, hooks: int) -> None:
        kept = Kept(error, assignment.payload, redaction.remembered())
        self._kept[assignment.id, assignment.attempt] = [kept] * hooks
        for oldest in list(self._kept)[:-MOST_KEPT_ERRORS]:  # their hooks ran elsewhere
            self._kept.pop(oldest, None)

    def take(self, call: HookCall) -> Kept:
        key = call.job_id, call.attempt
        kept, *others = self._kept.pop(key, None) or [Kept(call.failure.as_error())]
        if others:
            self._kept[key] = others
        return kept


class HookAttempt(Attempt):
    """To a hook, `current_job()` is the buried job, and not the hidden one that carries it."""

    @property
    def id(self) -> int:
        return self._call.job_id

    @property
    def attempt(self) -> int:
        return self._call.attempt

    @property
    def max_attempts(self) -> int:
        return self.app.job(self.id).max_attempts

    @property
    def _call(self) -> HookCall:
        return msgspec.json.decode(self.assignment.payload, type=HookCall)


class HookHandler(Handler):
    def __init__(self, core: Core, assignment: Assignment, errors: KeptErrors) -> None:
        self._core = core
        self._call = msgspec.json.decode(assignment.payload, type=HookCall)
        self.name = self._call.catch or assignment.handler
        if self._call.catch:
            self._target = load(self._call.catch, core.registry.roots)
            function = getattr(self._target, "handle", self._target)
        else:
            self._target = core.registry.resolve(assignment.handler)
            function = self._target.failed_hook
        self.is_async = iscoroutinefunction(function)
        self._error, self._payload, self._secrets = errors.take(self._call)

    def restore(self, payload: str) -> HookCall:
        redaction.remember(self._secrets)
        return self._call

    def options(self, job: HookCall) -> CheckedOptions:
        return {}

    def middleware(self, job: HookCall) -> Sequence[object]:
        return ()

    def call(self, job: HookCall) -> Any:
        if job.catch:
            return call_catch(self._target, self._read_record, self._error)
        if not self._target.has_failed_hook:  # the method has gone since the dispatch
            return None
        buried = self._target.restore(self._payload or self._read_payload())
        return self._target.call_failed(buried, self._error)

    def _read_record(self) -> JobRecord:
        with deferred_by_outage():
            return self._core.app.job(self._call.job_id)

    def _read_payload(self) -> str:
        with deferred_by_outage():
            return self._core.store.payload(self._call.job_id)
