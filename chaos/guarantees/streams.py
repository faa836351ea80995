"""Streams. A job counts, going on from its earlier attempts, while its producer reads along."""

import json
import time
from collections import defaultdict
from threading import Thread
from typing import Any
from unittest.mock import patch

from chaos.evidence import Evidence
from chaos.guarantee import Breaches, Guarantee, Kind, Pauses
from chaos.jobs import Plain, PlannedFailure, run_of
from chaos.log import note
from queuety import DatabaseError, JobHandle, Queuety, current_job

LENGTH, FAILS_AFTER = 12, 5
WHOLE = [[number + 1, number] for number in range(LENGTH)]  # each item's id and data


class Counting(Plain, priority="high", backoff=0.05):
    def handle(self) -> None:
        with run_of(self.key):
            for number in range(len(current_job().emitted()), LENGTH):
                current_job().emit(number)
                if number == FAILS_AFTER:
                    raise PlannedFailure
                time.sleep(0.015 if number % 3 == 0 else 0)


def _streamed(app: Queuety, keys: list[str]) -> Pauses:
    reader = Thread(target=_read, args=(app.dispatch(Counting(keys[0])), keys[0]), daemon=True)
    reader.start()
    yield 0
    while reader.is_alive():
        yield 0.5


def _read(handle: JobHandle, key: str) -> None:
    items: list[list[Any]] = []
    while True:
        try:
            for item in handle.stream(after=items[-1][0] if items else 0):
                items.append([item.id, item.data])
        except DatabaseError:
            time.sleep(0.5)
        else:
            return note("read", key, items)


def a_stream_has_each_item_once(evidence: Evidence) -> Breaches:
    stored = defaultdict(list)
    for job_id, last_id, entries in evidence.tables["stream pages"]:
        page = entries.split("\n")
        numbered = enumerate(page, last_id - len(page) + 1)
        stored[job_id] += [[item_id, json.loads(text)] for item_id, text in numbered]
    for _, [key] in evidence.units("streamed"):
        if (row := evidence.row(key)) and stored[row.id] != WHOLE:
            yield f"{key} has the stream {stored[row.id]}"
    for entry in evidence.notes["read"]:
        if entry.detail != WHOLE:
            yield f"the reader of {entry.key} got {entry.detail}"


def break_streams() -> None:
    """Write a page's first item in place of the others."""
    from queuety.store.streams import appending

    row_of = appending._row

    def row_with_repeats(page: Any, *place: Any) -> Any:
        return row_of(page._replace(items=[page.items[0]] * len(page.items)), *place)

    patch.object(appending, "_row", row_with_repeats).start()


GUARANTEE = Guarantee(
    kinds={"streamed": Kind(0.7, 1, _streamed, failures=1)},
    rules=[a_stream_has_each_item_once],
    breaks={"streams": break_streams},
    queries={
        "stream pages": "SELECT job_id, last_id, entries FROM queuety_stream_pages ORDER BY last_id"
    },
)
