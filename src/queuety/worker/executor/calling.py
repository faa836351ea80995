"""Calling a job through its middleware, in a way that can be interrupted."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, ExitStack, suppress
from contextvars import copy_context
from functools import partial
from inspect import isawaitable
from typing import TYPE_CHECKING, Any, TypeAlias

from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.context import running_job
from queuety.jobs.handlers import Handler
from queuety.middleware import pipeline
from queuety.worker.executor.attempt import Attempt
from queuety.worker.executor.exception_groups import ungrouped
from queuety.worker.executor.interrupts import Interrupt, cancel_task, disarm

if TYPE_CHECKING:
    from queuety.worker.executor.event_loop import EventLoop

GetLoop: TypeAlias = Callable[[], "EventLoop"]

CHECK_POOL_CALLS_EVERY = 0.01


def call(
    attempt: Attempt, handler: Handler, interrupt: Interrupt, get_loop: GetLoop
) -> BaseException | None:
    """Run a `def` job in this thread, and give what it raised."""
    token = running_job.set(attempt)
    try:
        if attempt.core.attempt_contexts:
            with _enter_contexts(attempt):
                _call_armed(attempt, handler, interrupt, get_loop)
        else:
            _call_armed(attempt, handler, interrupt, get_loop)
    except BaseException as error:
        return error
    finally:
        running_job.reset(token)
        while attempt.stop and attempt.pool_calls:
            time.sleep(CHECK_POOL_CALLS_EVERY)
    return None


async def acall(attempt: Attempt, handler: Handler) -> BaseException | None:
    """Run an async job in this task, and give what it raised."""
    import asyncio

    async def innermost(job: Any) -> Any:
        attempt.note_call()
        attempt.result = await _await_result(attempt, handler.call(job))
        return attempt.result

    running_job.set(attempt)
    attempt.interrupt = _cancel_this_task()
    try:
        async with AsyncExitStack() as stack:
            await _aenter_contexts(stack, attempt)
            try:
                job = _restore(attempt, handler)
                await pipeline.wrap_async(_layers(attempt, handler, job), innermost)(job)
            finally:
                attempt.end()  # first, so that a late stop cannot hit their cleaning up
    except BaseException as error:
        return error
    finally:
        attempt.end()
        while attempt.stop and attempt.pool_calls:
            with suppress(asyncio.CancelledError):  # the stop itself may arrive this late
                await asyncio.sleep(CHECK_POOL_CALLS_EVERY)
    return None


def _call_armed(
    attempt: Attempt, handler: Handler, interrupt: Interrupt, get_loop: GetLoop
) -> None:
    try:
        attempt.interrupt = interrupt
        job = _restore(attempt, handler)
        if layers := _layers(attempt, handler, job):
            pipeline.wrap(layers, partial(_innermost, attempt, handler, get_loop))(job)
        else:
            _innermost(attempt, handler, get_loop, job)
    finally:
        disarm(attempt, interrupt)


def _innermost(attempt: Attempt, handler: Handler, get_loop: GetLoop, job: Any) -> Any:
    attempt.note_call()
    try:
        result = handler.call(job)
    except BaseExceptionGroup as group:
        error = _meant_by(attempt, group)
    else:
        if result is not None and isawaitable(result):
            result = _finish_on_loop(attempt, result, get_loop())
        attempt.result = result
        return result
    raise error


def _finish_on_loop(attempt: Attempt, awaitable: Awaitable[Any], loop: EventLoop) -> Any:
    """An async job behind a plain decorator looks like a `def` job, and has yet to run.

    While this thread waits, a stop cancels the task, as it would for any async job.
    """

    async def finish() -> Any:
        attempt.set_interrupt(_cancel_this_task())
        try:
            if attempt.stop and isinstance(awaitable, Coroutine):
                awaitable.close()  # or Python would warn that it was never awaited
            attempt.raise_if_stopped()
            return await _await_result(attempt, awaitable)
        finally:
            attempt.set_interrupt(None)

    own_interrupt = attempt.interrupt
    attempt.set_interrupt(None)
    try:
        result = loop.run(finish(), copy_context())
    finally:
        attempt.set_interrupt(own_interrupt)
    attempt.raise_if_stopped()
    return result


async def _await_result(attempt: Attempt, awaitable: Awaitable[Any]) -> Any:
    import asyncio

    try:
        result = await awaitable
        while result is not None and isinstance(result, Coroutine):
            result = await result
    except asyncio.CancelledError as cancelled:
        if attempt.stop:
            raise attempt.stop_error().with_traceback(cancelled.__traceback__) from None
        raise
    except BaseExceptionGroup as group:
        error = _meant_by(attempt, group)
    else:
        return result
    raise error


def _meant_by(attempt: Attempt, group: BaseException) -> BaseException:
    """Middleware should see a `Bury`, a `Defer` or a stop as itself, and not as a group."""
    if not attempt.stop:
        return ungrouped(group)
    error = attempt.stop_error()
    error.__context__ = group
    return error.with_traceback(group.__traceback__)


def _cancel_this_task() -> Interrupt:
    import asyncio

    task = asyncio.current_task()
    assert task is not None
    return partial(cancel_task, task)


def _restore(attempt: Attempt, handler: Handler) -> Any:
    attempt.raise_if_stopped()  # the stop came before there was anything to interrupt
    return handler.restore(attempt.assignment.payload)


def _layers(attempt: Attempt, handler: Handler, job: Any) -> Sequence[object]:
    own, shared = handler.middleware(job), attempt.core.middleware
    return [*shared, *own] if shared and attempt.assignment.owner != HOOK_OWNER else own


def _enter_contexts(attempt: Attempt) -> ExitStack:
    with ExitStack() as stack:
        for context_of in attempt.core.attempt_contexts:
            stack.enter_context(context_of(attempt.assignment))
        return stack.pop_all()


async def _aenter_contexts(stack: AsyncExitStack, attempt: Attempt) -> None:
    for context_of in attempt.core.attempt_contexts:
        context = context_of(attempt.assignment)
        if isinstance(context, AbstractAsyncContextManager):
            await stack.enter_async_context(context)
        else:
            stack.enter_context(context)
