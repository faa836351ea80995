"""Options and settings that have no effect here. Each is listed once in the log."""

from __future__ import annotations

import logging

logger = logging.getLogger("queuety.celery")

_unlisted: set[str] = set()
_listed: set[str] = set()


def note(name: str) -> None:
    if name not in _listed:
        _unlisted.add(name)


def take() -> list[str]:
    """Those not listed yet, which now count as listed."""
    names = sorted(_unlisted.copy())
    _listed.update(names)
    _unlisted.difference_update(names)
    return names


def log() -> None:
    """They are noted at import, before logging is set up, and so wait until they would be seen."""
    if _unlisted and logger.isEnabledFor(logging.INFO):
        logger.info("These Celery options have no effect on Queuety: %s", ", ".join(take()))
