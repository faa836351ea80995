"""Building the indexes that a migration left for later, while the worker runs jobs."""

from __future__ import annotations

import logging
import threading

from queuety.errors import DatabaseError
from queuety.store.db.database import Database

RETRY_AFTER = 30.0

logger = logging.getLogger("queuety.worker")


def build_due_indexes(store: Database, done: threading.Event) -> None:
    """Every worker tries until they are built, since the one that began may die."""
    while not store.schema.is_current:  # the heartbeat adds the tables and columns
        if done.wait(0.1):
            return
    while not _try_to_build(store) and not done.wait(RETRY_AFTER):
        pass


def _try_to_build(store: Database) -> bool:
    """Gives whether nothing is left for this worker to do."""
    try:
        if not (due := store.schema.unbuilt_indexes()):
            return True
        names = ", ".join(phase.name for phase in due)
        if not store.settings.auto_migrate:
            logger.warning("The indexes of %s are not built yet: run `queuety migrate`", names)
            return True
        if is_built := store.schema.build_indexes(due):
            logger.info("The indexes of %s are built", names)
        return is_built
    except DatabaseError as error:
        logger.warning("Building indexes is put off: %s", error)
        return False
