"""Knowing which calls a job has given to thread pools. Until they end, the job has not stopped."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import wraps
from typing import Any, TypeVar

from queuety.jobs.context import running_job
from queuety.worker.executor.attempt import Attempt

T = TypeVar("T")


def track(call: Future[T]) -> Future[T]:
    """Count an unfinished call as part of the running attempt."""
    if isinstance(attempt := running_job.get(), Attempt):
        attempt.pool_calls.add(call)
        call.add_done_callback(attempt.pool_calls.discard)
    return call


def track_every_thread_pool() -> None:
    """Python has no hook for this, so it wraps a method. Only a process of our own may call it."""
    submit: Callable[..., Future[Any]] = ThreadPoolExecutor.submit

    @wraps(submit)
    def submit_and_track(*args: Any, **kwargs: Any) -> Future[Any]:
        return track(submit(*args, **kwargs))

    ThreadPoolExecutor.submit = submit_and_track  # type: ignore[method-assign]
