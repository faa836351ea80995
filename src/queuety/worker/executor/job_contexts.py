"""Giving each job its own context variables, so that it leaves nothing for the next."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextvars import Context, ContextVar, copy_context
from typing import Any, TypeVar

from queuety.jobs.tags import block_tags

T = TypeVar("T")


class JobContexts:
    """Imports and start-up hooks run in a shared context, and each job runs in a copy of it."""

    def __init__(self) -> None:
        self._shared = copy_context()
        self._shared.run(block_tags.set, None)  # `flush` may be called inside a `tagged` block
        self._decimal: tuple[ContextVar[Any], Any] | None = None
        self._find_decimal_context()

    def set_up(self, work: Callable[[Context], T]) -> T:
        """Hand `work` the shared context. What it sets there reaches every later job."""
        try:
            return work(self._shared)
        finally:
            self._find_decimal_context()

    def for_job(self) -> Context:
        context = self._shared.copy()
        if self._decimal:
            variable, value = self._decimal
            context.run(variable.set, value.copy())
        return context

    def _find_decimal_context(self) -> None:
        """`getcontext().prec = 3` changes an object in place, which copies would all share."""
        if kind := getattr(sys.modules.get("decimal"), "Context", None):
            found = (item for item in self._shared.items() if isinstance(item[1], kind))
            self._decimal = next(found, None)
