"""Failed attempts as Sentry events, with a scope for each attempt. For SDK 2 and 3."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from queuety import JobTimeout, Queuety, WorkerLost
from queuety.jobs.attempts import Assignment
from queuety.support.extras import require
from queuety.support.redaction import has_secrets, redact

if TYPE_CHECKING:
    import sentry_sdk
else:
    sentry_sdk = require("sentry_sdk", "sentry")

__all__ = ["instrument"]

_IDENTIFIERS = ("event_id", "trace_id", "span_id", "parent_span_id", "sdk")
_UNHANDLED = {"type": "queuety", "handled": False}

# A failure is known only once its attempt has ended, so the scopes are kept until then.
_scopes: ContextVar[tuple[Assignment, sentry_sdk.Scope, sentry_sdk.Scope] | None] = ContextVar(
    "queuety_sentry_scopes", default=None
)


def instrument(app: Queuety) -> None:
    """Report this app's failed attempts to Sentry. Call it where workers will import it too."""
    core = app._core
    if _capture not in core.listeners.error_reporters:
        core.listeners.error_reporters.append(_capture)
        core.attempt_contexts.insert(0, _scope_for)
        sentry_sdk.Scope.get_global_scope().add_event_processor(_drop_logged_failure)


@contextmanager
def _scope_for(job: Assignment) -> Iterator[None]:
    with sentry_sdk.isolation_scope() as scope:
        current = sentry_sdk.Scope.get_current_scope()
        for inherited in (scope, current):
            inherited.clear_breadcrumbs()  # the worker's log has left them, about other jobs
        scope.set_new_propagation_context()
        scope.set_transaction_name(job.handler, source="task")
        for name, value in (job.tags or {}).items():
            scope.set_tag(name, str(value))
        scope.set_tag("queuety.handler", job.handler)
        scope.set_tag("queuety.queue", job.queue)
        scope.set_context("queuety", {**job.log_fields(), "max_attempts": job.max_attempts})
        scope.add_event_processor(_without_secrets)
        _scopes.set((job, scope, current))
        yield


def _capture(job: Assignment, error: BaseException) -> None:
    with _scopes_of(job), sentry_sdk.new_scope() as scope:
        scope.add_event_processor(_mark_unhandled)
        if isinstance(error, JobTimeout | WorkerLost):  # no stack, or one that differs by chance
            scope.fingerprint = ["queuety", type(error).__name__, job.handler]
        sentry_sdk.capture_exception((type(error), error, error.__traceback__))


def _without_secrets(event: Any, hint: Any) -> Any:
    return _redacted(event) if has_secrets() else event


def _redacted(part: Any) -> Any:
    """A frame's variables are left out, since Sentry may cut a secret short."""
    if isinstance(part, dict):
        skipped = ("vars",) if "lineno" in part else ()
        return {
            key: item if key in _IDENTIFIERS else _redacted(item)
            for key, item in part.items()
            if key not in skipped
        }
    if isinstance(part, list | tuple):
        return [_redacted(item) for item in part]
    return redact(part) if isinstance(part, str) else part


def _mark_unhandled(event: Any, hint: Any) -> Any:
    mechanism = event["exception"]["values"][-1].get("mechanism") or {}
    event["exception"]["values"][-1]["mechanism"] = mechanism | _UNHANDLED
    return event


@contextmanager
def _scopes_of(job: Assignment) -> Iterator[None]:
    """Those that the attempt ran in; or new ones, if it never began or its process has died."""
    match _scopes.get():
        case (owner, scope, current) if owner is job:
            with sentry_sdk.scope.use_isolation_scope(scope), sentry_sdk.scope.use_scope(current):
                yield
        case _:
            with _scope_for(job):
                yield


def _drop_logged_failure(event: Any, hint: Any) -> Any:
    """The logging integration would report the same failure again, outside the job's scope."""
    record = hint.get("log_record")
    is_ours = record and record.name == "queuety.worker" and hasattr(record, "job_id")
    return None if is_ours else event
