"""A tracked batch that is given its name and callbacks, and then dispatched."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, Self

from queuety.batches.handle import BatchHandle, tracked
from queuety.dispatch.builder import Builder
from queuety.dispatch.items import Item, callback_item, draft_callback, draft_items, several
from queuety.dispatch.spool import Spool, spooled
from queuety.errors import OptionError
from queuety.jobs.drafts import Draft
from queuety.jobs.options import CheckedOptions, Priority, check_options
from queuety.support import checks
from queuety.support.threads import in_thread

if TYPE_CHECKING:
    from queuety.core import Core
    from queuety.store.db.transaction import Transaction


class PendingBatch(Builder[BatchHandle]):
    """Its queue and priority go to every member and callback that was given none of its own."""

    def __init__(self, core: Core, items: Iterable[Item]) -> None:
        self._items = several("a batch", items)
        self._name: str | None = None
        self._allows_failures = False
        self._options: CheckedOptions = {}
        self._callbacks: dict[str, list[Item]] = {}
        self._drafts: tuple[dict[str, list[Draft]], Spool] | None = None
        self._is_used_up = False
        super().__init__(core)

    def name(self, name: str) -> Self:
        """Name the batch, for people who look for it."""
        with self._changing():
            self._name = checks.name("a batch's name", name)
        return self

    def on_queue(self, name: str) -> Self:
        """Put its jobs on this queue."""
        with self._changing():
            self._options |= check_options({"queue": name})
        return self

    def with_priority(self, priority: Priority | int | str) -> Self:
        """Give its jobs this priority: a `Priority`, its name or its number."""
        with self._changing():
            self._options |= check_options({"priority": priority})
        return self

    def allow_failures(self) -> Self:
        """Count the batch a success once every member has ended, in whatever way."""
        with self._changing():
            self._allows_failures = True
        return self

    def then(self, job: Item | str, payload: dict[str, Any] | None = None) -> Self:
        """Enqueue `job` when the batch has succeeded."""
        return self._call_back("then", job, payload)

    def catch(self, job: Item | str, payload: dict[str, Any] | None = None) -> Self:
        """Enqueue `job` when a member is first buried."""
        return self._call_back("catch", job, payload)

    def finally_(self, job: Item | str, payload: dict[str, Any] | None = None) -> Self:
        """Enqueue `job` when every member has ended."""
        return self._call_back("finally", job, payload)

    def dispatch(self, *, connection: object = None) -> BatchHandle:
        """Write the batch and its members, all or none. A second call writes nothing more."""
        if connection is not None:
            self.using(connection)
        return super().dispatch()

    async def adispatch(self, *, connection: object = None) -> BatchHandle:
        """`dispatch`, without blocking the event loop."""
        if connection is not None:
            self.using(connection)
        self._accounted_for = True
        if self._core.dispatcher.can_submit(self._connection):  # in one piece, as `abatch` does
            return await super().adispatch()
        with ExitStack() as stack:
            if self._sent is None:  # an async connection sends on the loop, so draft beforehand
                stack.callback(setattr, self, "_drafts", None)
                self._drafts = await in_thread(lambda: stack.enter_context(self._drafted()))
            return await super().adispatch()

    def _call_back(self, kind: str, job: Item | str, payload: object) -> Self:
        with self._changing():
            self._callbacks.setdefault(kind, []).append(callback_item(job, payload))
        return self

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self._check_unsent()
        self._accounted_for = True  # an error here is warning enough
        yield
        self._accounted_for = False

    def _send(self, connection: object) -> BatchHandle:
        with nullcontext(self._drafts) if self._drafts else self._drafted() as drafted:
            return self._write(*drafted, connection)

    @contextmanager
    def _drafted(self) -> Iterator[tuple[dict[str, list[Draft]], Spool]]:
        if self._is_used_up:  # the batch would lack its members, and still report success
            raise OptionError("an earlier dispatch() used up this batch's iterator: create another")
        callbacks = {
            kind: [tracked(draft_callback(self._core, kind, one, self._options)) for one in items]
            for kind, items in self._callbacks.items()
        }
        if any(job.after for jobs in callbacks.values() for job in jobs):
            raise OptionError("a callback waits for its batch, and cannot take `after` as well")
        self._is_used_up = isinstance(self._items, Iterator)
        with spooled(map(tracked, draft_items(self._core, self._items, self._options))) as spool:
            yield callbacks, spool

    def _write(
        self, callbacks: dict[str, list[Draft]], spool: Spool, connection: object
    ) -> BatchHandle:
        dispatcher, written = self._core.dispatcher, None

        def write(tx: Transaction) -> int:
            from queuety.batches.operations import create

            nonlocal written
            batch_id, written = create(
                tx, self._name, self._allows_failures, self._options, callbacks, spool.chunks()
            )
            return batch_id

        batch_id = dispatcher.send_owned("batch", spool, connection, write, name=self._name)
        if written:  # a fake writes nothing
            dispatcher.announce(written.ids, spool, written.duplicates)
        return BatchHandle(self._core.app, batch_id, self._options)

    def __repr__(self) -> str:
        return f"<PendingBatch {self._name}>" if self._name else "<PendingBatch>"
