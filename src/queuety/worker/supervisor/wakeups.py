"""Listening for notifications of new jobs. They are only hints: polling finds what they miss."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Collection
from contextlib import closing

from queuety.errors import DatabaseError
from queuety.store.db.dialects.base import Listener
from queuety.store.db.transaction import EVERY_QUEUE
from queuety.store.jobs.due_work import ALL_QUEUES
from queuety.worker.supervisor.inbox import Inbox, Notice

logger = logging.getLogger("queuety.worker")


def relay_wakeups(
    listen: Callable[[], Listener], queues: Collection[str], inbox: Inbox, done: threading.Event
) -> None:
    ours = {*queues, EVERY_QUEUE}
    while not done.is_set():
        try:
            with closing(listen()) as listener:
                inbox.post(Notice.WAKE)  # for whatever came while nobody listened
                while not done.is_set():
                    heard = listener.wait(1)
                    if heard and (ALL_QUEUES in ours or heard & ours):
                        inbox.post(Notice.WAKE)
        except (DatabaseError, OSError) as error:
            logger.debug("No wake-ups for now: %s", error)
            done.wait(1)
