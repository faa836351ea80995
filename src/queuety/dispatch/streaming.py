"""Following the stream of a job or a run."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING

from queuety.config.backoff import Duration
from queuety.errors import ResultTimeout
from queuety.jobs.streams import StreamItem
from queuety.support import checks
from queuety.support.threads import in_thread

if TYPE_CHECKING:
    from concurrent.futures import Future

    from queuety.store.db.database import Database
    from queuety.store.streams.reading import Found, Source


class Streamable(ABC):
    """A handle whose work may emit items."""

    __slots__ = ()
    id: int
    _id_kind: str

    def stream(
        self, after: int | str | None = 0, *, timeout: Duration | None = None
    ) -> Iterator[StreamItem]:
        """The items with ids above `after`, in order, as they come, until the work has ended.

        Raises `ResultTimeout` if neither an item nor the end comes within `timeout`.
        """
        return _Reader(self, after, timeout).items()

    def astream(
        self, after: int | str | None = 0, *, timeout: Duration | None = None
    ) -> AsyncIterator[StreamItem]:
        """`stream`, without blocking the event loop."""
        return _Reader(self, after, timeout).aitems()

    @abstractmethod
    def _stream_store(self) -> Database:
        """Raises if the work can never be followed from here. It must not block."""

    @abstractmethod
    def _stream_source(self) -> Source: ...

    @abstractmethod
    def _not_found(self) -> Exception: ...


class _Reader:
    def __init__(self, handle: Streamable, after: object, timeout: Duration | None) -> None:
        self._handle = handle
        self._after = _check_after(after)
        self._timeout = None if timeout is None else checks.duration("timeout", timeout)
        self._store = handle._stream_store()
        self._is_behind = True
        self._has_ended = False

    def items(self) -> Iterator[StreamItem]:
        source = self._handle._stream_source()
        while not self._has_ended:
            answer = self._ask(source)
            try:
                found = answer.result(self._timeout)
            except TimeoutError:
                found = self._last_look(source)
            finally:
                answer.cancel()
            yield from self._take(found)

    async def aitems(self) -> AsyncIterator[StreamItem]:
        import asyncio

        source = await in_thread(self._handle._stream_source)
        while not self._has_ended:
            try:
                async with asyncio.timeout(self._timeout):
                    found = await asyncio.wrap_future(self._ask(source))
            except TimeoutError:
                found = await in_thread(lambda: self._last_look(source))
            for item in self._take(found):
                yield item

    def _ask(self, source: Source) -> Future[Found]:
        from queuety.store.streams import poller

        return poller.wait(self._store, source, self._after, at_once=self._is_behind)

    def _last_look(self, source: Source) -> Found:
        """However short the timeout, what is there already is not missed."""
        from queuety.store.streams import reading

        [found] = self._store.read(reading.look, [(source, self._after)])
        if not any(found):
            handle = self._handle
            raise ResultTimeout(
                f"{handle._id_kind} {handle.id} has emitted nothing for {self._timeout:g} s"
            )
        return found

    def _take(self, found: Found) -> Iterator[StreamItem]:
        from queuety.store.streams import reading

        if found.is_gone:
            raise self._handle._not_found()
        self._has_ended, self._is_behind = found.has_ended, found.has_backlog
        for item in reading.items_of(found.pages, self._after):
            self._after = item.id
            yield item


def _check_after(after: object) -> int:
    """It may come straight from a `Last-Event-ID` header, which is text or absent."""
    text = "0" if after is None or after == "" else str(after).strip()
    if not (isinstance(after, int | str | None) and text.isdecimal() and len(text) < 19):
        raise checks.refusal("after", "the id of an item, or 0", after)
    return int(text)
