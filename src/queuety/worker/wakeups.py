"""Listening for word of new jobs. It is only a hint: polling stands behind it."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Collection
from contextlib import closing

from queuety.errors import DatabaseError
from queuety.store.dialects.base import Listener
from queuety.store.lines import ALL_QUEUES
from queuety.store.transaction import EVERY_QUEUE
from queuety.worker.inbox import Inbox, News

logger = logging.getLogger("queuety.worker")


def relay_wakeups(
    listen: Callable[[], Listener], queues: Collection[str], inbox: Inbox, done: threading.Event
) -> None:
    ours = {*queues, EVERY_QUEUE}
    while not done.is_set():
        try:
            with closing(listen()) as listener:
                inbox.post(News.WAKE)  # for whatever came while nobody listened
                while not done.is_set():
                    heard = listener.wait(1)
                    if heard and (ALL_QUEUES in ours or heard & ours):
                        inbox.post(News.WAKE)
        except (DatabaseError, OSError) as error:
            logger.debug("No wake-ups for now: %s", error)
            done.wait(1)
