"""Jobs that run one after another."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Generic, ParamSpec, Self

from queuety.dispatch.handle import JobHandle
from queuety.dispatch.items import Item, draft_items, several
from queuety.dispatch.pending import JobBuilder
from queuety.dispatch.protocol import DispatchCore
from queuety.errors import OptionError
from queuety.jobs.catch_handlers import catch_name
from queuety.jobs.job import Job

P = ParamSpec("P")

_HEAD_ONLY = ("delay", "after")


class Chain(JobBuilder[JobHandle]):
    """Its options go to every link that has none of its own; `delay` and `after` to the first."""

    def __init__(self, core: DispatchCore, links: Iterable[Item]) -> None:
        self._links = list(several("a chain", links))
        super().__init__(core)

    def catch(self, handler: Callable[..., Any]) -> Self:
        """Run `handler` when a link is buried."""
        self._check_unsent()
        self._accounted_for = True  # an error here is warning enough
        self._options["catch"] = catch_name(handler)
        self._accounted_for = False
        return self

    def _send(self, connection: object) -> JobHandle:
        if not self._links:
            raise OptionError("a chain needs at least one job")
        shared = {name: value for name, value in self._options.items() if name not in _HEAD_ONLY}
        [head] = draft_items(self._core, self._links[:1], self._options)
        head.after = tuple(sorted({*head.after, *self._options.get("after", ())}))
        drafts = [head, *draft_items(self._core, self._links[1:], shared, first=1)]
        if any(link.unique_key for link in drafts[1:]):
            raise OptionError("only the first link of a chain can be unique")
        for link in drafts:
            link.refuse_debounce("a chain")
        return self._core.dispatcher.send_chain(drafts, connection)

    def __repr__(self) -> str:
        return f"<Chain of {len(self._links)} jobs>"


class HeadlessChain(Chain, Generic[P]):
    """A chain whose first link is built from the arguments of `dispatch`."""

    def __init__(self, core: DispatchCore, head: Callable[P, Job], links: Iterable[Item]) -> None:
        super().__init__(core, links)
        self._head = head
        self._followers = self._links

    def dispatch(self, /, *args: P.args, **kwargs: P.kwargs) -> JobHandle:
        """Build the first link from these arguments, and write the chain."""
        self._add_head(*args, **kwargs)
        return super().dispatch()

    async def adispatch(self, /, *args: P.args, **kwargs: P.kwargs) -> JobHandle:
        """`dispatch`, without blocking the event loop."""
        self._add_head(*args, **kwargs)
        return await super().adispatch()

    def _add_head(self, /, *args: P.args, **kwargs: P.kwargs) -> None:
        self._accounted_for = True
        if self._sent is not None:
            return
        first = self._followers[0] if self._followers else None
        is_listed = type(getattr(first, "_job", first)) is self._head
        if args or kwargs or not is_listed:
            self._links = [self._head(*args, **kwargs), *self._followers]
