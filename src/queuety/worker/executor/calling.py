"""Calling a job through its middleware, in a way that can be interrupted."""

from __future__ import annotations

from collections.abc import Coroutine, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, ExitStack, suppress
from functools import partial
from types import CoroutineType
from typing import Any

from queuety.context import running_job
from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.handlers import Handler
from queuety.middleware import pipeline
from queuety.worker.executor.attempt import Attempt
from queuety.worker.executor.interrupts import Interrupt, ThreadInterrupt, cancel_task


def call(attempt: Attempt, handler: Handler, interrupt: Interrupt) -> BaseException | None:
    """Run a `def` job in this thread, and give what it raised."""
    token = running_job.set(attempt)
    try:
        if attempt.core.surroundings:
            with _surroundings(attempt):
                _call_armed(attempt, handler, interrupt)
        else:
            _call_armed(attempt, handler, interrupt)
    except BaseException as error:
        return error
    finally:
        running_job.reset(token)
    return None


async def acall(attempt: Attempt, handler: Handler) -> BaseException | None:
    """Run an async job in this task, and give what it raised."""
    import asyncio

    async def innermost(job: Any) -> Any:
        attempt.note_call()
        try:
            attempt.result = await handler.call(job)
        except asyncio.CancelledError as error:
            if attempt.stop:
                raise attempt.stop_error().with_traceback(error.__traceback__) from None
            raise
        return attempt.result

    task = asyncio.current_task()
    assert task is not None
    running_job.set(attempt)
    attempt.interrupt = partial(cancel_task, task)
    try:
        async with AsyncExitStack() as stack:
            await _enter_surroundings(stack, attempt)
            try:
                job = _restore(attempt, handler)
                await pipeline.wrap_async(_layers(attempt, handler, job), innermost)(job)
            finally:
                attempt.end()  # first, so that a late stop cannot hit their cleaning up
    except BaseException as error:
        return error
    finally:
        attempt.end()
        if attempt.stop:
            await _outwait_threads(attempt)
    return None


async def _outwait_threads(attempt: Attempt) -> None:
    """Cancelling a task leaves its threads running. Until they end, the job has not stopped."""
    import asyncio

    while attempt.threads:
        with suppress(asyncio.CancelledError):  # the stop itself may arrive this late
            await asyncio.sleep(0.01)


def _call_armed(attempt: Attempt, handler: Handler, interrupt: Interrupt) -> None:
    try:
        attempt.interrupt = interrupt
        job = _restore(attempt, handler)
        if layers := _layers(attempt, handler, job):
            pipeline.wrap(layers, partial(_innermost, attempt, handler))(job)
        else:
            _innermost(attempt, handler, job)
    finally:
        attempt.end()
        if attempt.stop and isinstance(interrupt, ThreadInterrupt):
            interrupt.withdraw()  # it must not land in the code that reports the outcome


def _innermost(attempt: Attempt, handler: Handler, job: Any) -> Any:
    attempt.note_call()
    result = handler.call(job)
    attempt.result = _finish(result) if type(result) is CoroutineType else result
    return attempt.result


def _finish(coroutine: Coroutine[Any, Any, Any]) -> Any:
    """An async job behind a plain decorator looks like a `def` job, and has yet to run."""
    import asyncio

    return asyncio.run(coroutine)


def _restore(attempt: Attempt, handler: Handler) -> Any:
    attempt.raise_if_stopped()  # the stop came before there was anything to interrupt
    return handler.restore(attempt.assignment.payload)


def _layers(attempt: Attempt, handler: Handler, job: Any) -> Sequence[object]:
    own, shared = handler.middleware(job), attempt.core.middleware
    return [*shared, *own] if shared and attempt.assignment.owner != HOOK_OWNER else own


def _surroundings(attempt: Attempt) -> ExitStack:
    with ExitStack() as stack:
        for surround in attempt.core.surroundings:
            stack.enter_context(surround(attempt.assignment))
        return stack.pop_all()


async def _enter_surroundings(stack: AsyncExitStack, attempt: Attempt) -> None:
    for surround in attempt.core.surroundings:
        around = surround(attempt.assignment)
        if isinstance(around, AbstractAsyncContextManager):
            await stack.enter_async_context(around)
        else:
            stack.enter_context(around)
