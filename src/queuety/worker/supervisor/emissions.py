"""Writing what jobs have emitted. It goes before the cycle that may hold their outcomes."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from queuety.errors import DatabaseError, DatabaseUnavailable
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import JobRow
from queuety.store.streams.appending import Label, Page, append
from queuety.worker.pool.emitter import Emitter

if TYPE_CHECKING:
    from queuety.core import Core

PAGE_LENGTH = 32_000  # characters, which the last item may overrun
TRANSACTION_LENGTH = 1_000_000

logger = logging.getLogger("queuety.worker")


def write_items(core: Core, emitted: dict[Emitter, list[str]]) -> None:
    """Empties `emitted` as it goes. After an outage it sends the same pages again."""
    while batch := list(_next_pages(emitted)):
        for emitter, _ in batch:
            emitter.label = None  # in case the commit's fate is unknown
        labels = _write_pages(core, [page for _, page in batch])
        for (emitter, page), label in zip(batch, labels, strict=True):
            emitter.written, emitter.label = page.upto, label
            del emitted[emitter][: len(page.items)]
            if not emitted[emitter]:
                del emitted[emitter]


def _write_pages(core: Core, pages: list[Page]) -> list[Label | None]:
    """A page that the database refuses is dropped, or it would hold up every outcome for ever."""

    def name_steps(tx: Transaction, jobs: Sequence[JobRow]) -> dict[int, str]:
        return {k: v for each in core.extensions for k, v in each.step_names(tx, jobs).items()}

    try:
        return core.store.write(append, pages, name_steps)
    except DatabaseUnavailable:
        raise
    except DatabaseError as error:
        if len(pages) == 1:
            logger.error(
                "The database refused items that job %d emitted: %s", pages[0].job.id, error
            )
            return [None]
    return [label for page in pages for label in _write_pages(core, [page])]


def _next_pages(emitted: dict[Emitter, list[str]]) -> Iterator[tuple[Emitter, Page]]:
    """As many as one transaction should take."""
    total = 0
    for emitter, items in emitted.items():
        start = length = 0
        for end, text in enumerate(items, 1):
            length += len(text) + 1
            if length >= PAGE_LENGTH or end == len(items):
                upto = emitter.written + end
                yield emitter, Page(emitter.job, upto, items[start:end], emitter.label)
                total, start, length = total + length, end, 0
                if total >= TRANSACTION_LENGTH:
                    return
