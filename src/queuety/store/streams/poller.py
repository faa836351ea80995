"""One thread polls for all the readers of an app, so a hundred cost little more than one."""

from __future__ import annotations

import os
import threading
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from time import monotonic
from typing import NamedTuple
from weakref import WeakKeyDictionary

from queuety.store.db.database import Database
from queuety.store.streams import reading
from queuety.store.streams.reading import Found, Source

QUICKEST = 0.02
SLOWEST = 0.25
SLOWING = 50  # the pause is the time since the last item, divided by this
LINGER = 1.0  # how long the thread outlives its last reader


class _Reader(NamedTuple):
    source: Source
    after: int
    answer: Future[Found]


class Poller:
    def __init__(self) -> None:
        self._readers: set[_Reader] = set()
        self._lock = threading.Lock()
        self._hurry = threading.Event()
        self._is_running = False

    def wait(self, store: Database, source: Source, after: int, *, at_once: bool) -> Future[Found]:
        """Is answered when there is an item after this one, or an end. Cancel it to give up."""
        reader = _Reader(source, after, Future())
        with self._lock:
            self._readers.add(reader)
            if not self._is_running:
                name = "queuety-streams"
                threading.Thread(target=self._run, args=[store], name=name, daemon=True).start()
                self._is_running = True
        if at_once:
            self._hurry.set()
        return reader.answer

    def _run(self, store: Database) -> None:
        active_at = monotonic()
        while True:
            self._hurry.clear()
            with self._lock:
                self._readers = {each for each in self._readers if not each.answer.done()}
                readers = list(self._readers)
                if not readers and monotonic() - active_at > LINGER:
                    self._is_running = False
                    return
            if readers and _answer(store, readers):
                active_at = monotonic()
            self._hurry.wait(min(max((monotonic() - active_at) / SLOWING, QUICKEST), SLOWEST))


def _answer(store: Database, readers: list[_Reader]) -> bool:
    """Gives whether any of them had an answer."""
    try:
        found = store.read(reading.look, [(each.source, each.after) for each in readers])
    except Exception as error:  # the readers raise it
        for reader in readers:
            with suppress(InvalidStateError):  # it has given up
                reader.answer.set_exception(error)
        return False
    news = [(reader, each) for reader, each in zip(readers, found, strict=True) if any(each)]
    for reader, each in news:
        with suppress(InvalidStateError):
            reader.answer.set_result(each)
    return bool(news)


_pollers: WeakKeyDictionary[Database, Poller] = WeakKeyDictionary()
os.register_at_fork(after_in_child=_pollers.clear)  # their threads stay in the parent


def wait(store: Database, source: Source, after: int, *, at_once: bool) -> Future[Found]:
    poller = _pollers.get(store) or _pollers.setdefault(store, Poller())
    return poller.wait(store, source, after, at_once=at_once)
