"""Spans by OpenTelemetry's messaging conventions, with the trace carried from dispatch to run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import copy_context
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from queuety import Defer, JobHandle, Queuety
from queuety.dispatch.dispatcher import Dispatcher, WriteJobs
from queuety.dispatch.spool import Spool
from queuety.dispatch.submission import Submission
from queuety.jobs.attempts import HOOK_OWNER, Assignment, Failure
from queuety.jobs.drafts import Draft
from queuety.jobs.names import import_name
from queuety.jobs.policy import decode_policy
from queuety.jobs.retries import cause_of
from queuety.jobs.tags import Tags
from queuety.middleware.attempt import Parked
from queuety.support.extras import require
from queuety.support.redaction import has_secrets

if TYPE_CHECKING:
    from opentelemetry import context, propagate, trace

    from queuety.core import Core
    from queuety.store.db.transaction import Transaction
else:
    context, propagate, trace = (
        require(f"opentelemetry.{name}", "otel") for name in ("context", "propagate", "trace")
    )

__all__ = ["instrument"]

T = TypeVar("T")


def instrument(app: Queuety, tracer_provider: trace.TracerProvider | None = None) -> None:
    """Trace this app's dispatches and attempts. Call it where workers will import it too."""
    core = app._core
    if not isinstance(core.dispatcher, _TracedDispatcher):
        tracer = trace.get_tracer("queuety", tracer_provider=tracer_provider)
        core.dispatcher = _TracedDispatcher(core, tracer)
        core.attempt_contexts.insert(0, lambda job: _processing(tracer, job))


class _TracedDispatcher(Dispatcher):
    def __init__(self, core: Core, tracer: trace.Tracer) -> None:
        super().__init__(core)
        self._inner = core.dispatcher
        self._tracer = tracer

    def send(self, draft: Draft, connection: object) -> JobHandle:
        with self._sending([draft]) as span:
            handle = self._inner.send(draft, connection)
            span.set_attribute("messaging.message.id", str(handle.id))
            return handle

    def can_submit(self, connection: object) -> bool:
        return self._inner.can_submit(connection)

    def submit(self, draft: Draft) -> Submission:
        # The span outlasts this call and may end in another thread, so it gets its own context.
        own, stack = copy_context(), ExitStack()
        span = own.run(stack.enter_context, self._sending([draft]))
        submission = self._inner.submit(draft)
        finish = submission.finish

        def finish_span() -> JobHandle:
            with stack:
                handle = finish()
                span.set_attribute("messaging.message.id", str(handle.id))
                return handle

        submission.finish = lambda: own.run(finish_span)
        return submission

    def send_chain(self, links: Sequence[Draft], connection: object) -> JobHandle:
        with self._sending(links):
            return self._inner.send_chain(links, connection)

    def send_batch(self, spool: Spool, connection: object) -> list[int]:
        with self._sending(spool):
            return self._inner.send_batch(spool, connection)

    def send_owned(
        self,
        kind: str,
        drafts: Iterable[Draft],
        connection: object,
        write: Callable[[Transaction], int],
        **about: Any,
    ) -> int:
        if kind == "signal":
            return self._inner.send_owned(kind, drafts, connection, write, **about)
        jobs = drafts if isinstance(drafts, Spool) else list(drafts)
        with self._sending(jobs):
            return self._inner.send_owned(kind, jobs, connection, write, **about)

    def send_members(
        self,
        batch_id: int,
        spool: Spool,
        connection: object,
        write: WriteJobs,
    ) -> list[int]:
        with self._sending(spool):
            return self._inner.send_members(batch_id, spool, connection, write)

    def send_scheduled(
        self, draft: Draft, write: Callable[[Transaction], tuple[int, bool]]
    ) -> JobHandle:
        return self._inner.send_scheduled(draft, write)

    async def awaited(self, connection: Any, send: Callable[[object], T]) -> T:
        return await self._inner.awaited(connection, send)

    @contextmanager
    def _sending(self, drafts: Spool | Sequence[Draft]) -> Iterator[trace.Span]:
        count, queues, handlers, policy = 0, set(), set(), None
        for draft in drafts:
            policy = draft.policy if count == 0 or draft.policy == policy else None
            count += 1
            queues.add(draft.queue)
            handlers.add(draft.handler)
        with _span(self._tracer, "send", _only(queues), _only(handlers)) as span:
            if count != 1:
                span.set_attribute("messaging.batch.message_count", count)
            span.set_attributes(_tag_attributes(decode_policy(policy).tags))
            _stamp_with_current_trace(drafts)
            yield span


def _tag_attributes(tags: Tags | None) -> dict[str, str]:
    return {f"queuety.tag.{name}": str(value) for name, value in (tags or {}).items()}


def _only(names: set[str]) -> str | None:
    return min(names) if len(names) == 1 else None


def _stamp_with_current_trace(drafts: Spool | Sequence[Draft]) -> None:
    carrier: dict[str, str] = {}
    propagate.inject(carrier)
    text = msgspec.json.encode(carrier).decode() if carrier else None

    def stamp(draft: Draft) -> None:
        draft.policy = msgspec.structs.replace(decode_policy(draft.policy), trace=text).encode()

    if isinstance(drafts, Spool):
        drafts.amend = stamp
    else:
        for draft in drafts:
            stamp(draft)


@contextmanager
def _processing(tracer: trace.Tracer, job: Assignment) -> Iterator[None]:
    if job.owner == HOOK_OWNER:
        yield
        return
    carrier: dict[str, str] = {}
    with suppress(msgspec.DecodeError):  # a lost trace must not cost the job
        carrier = msgspec.json.decode(job.trace or "{}", type=dict[str, str])
    dispatch = propagate.extract(carrier, context.Context())
    sender = trace.get_current_span(dispatch).get_span_context()
    links = [trace.Link(sender)] if sender.is_valid else []
    token = context.attach(dispatch)  # for its baggage too
    try:
        with _span(tracer, "process", job.queue, job.handler, links) as span:
            span.set_attribute("messaging.message.id", str(job.id))
            span.set_attribute("queuety.attempt", job.attempt)
            span.set_attributes(_tag_attributes(job.tags))
            yield
    finally:
        context.detach(token)


@contextmanager
def _span(
    tracer: trace.Tracer,
    operation: str,
    queue: str | None,
    handler: str | None,
    links: Sequence[trace.Link] = (),
) -> Iterator[trace.Span]:
    attributes = {
        "messaging.system": "queuety",
        "messaging.operation.name": operation,
        "messaging.operation.type": operation,
        "messaging.destination.name": queue,
        "queuety.handler": handler,
    }
    with tracer.start_as_current_span(
        f"{operation} {queue}" if queue else operation,
        kind=trace.SpanKind.PRODUCER if operation == "send" else trace.SpanKind.CONSUMER,
        attributes={name: value for name, value in attributes.items() if value},
        links=links,
        record_exception=False,  # the library would miss JobTimeout and Bury: no `Exception`s
        set_status_on_exception=False,
    ) as span:
        try:
            yield span
        except (Defer, Parked):
            span.set_attribute("queuety.deferred", True)
            raise
        except BaseException as raised:
            error = cause_of(raised)
            span.set_attribute("error.type", import_name(type(error)).removeprefix("builtins."))
            span.set_status(trace.StatusCode.ERROR)
            with suppress(Exception):  # its own __str__ may raise
                span.record_exception(error, _redacted(error) if has_secrets() else None)
            raise


def _redacted(error: BaseException) -> dict[str, str]:
    failure = Failure.of(error)
    return {"exception.message": failure.message, "exception.stacktrace": failure.traceback}
