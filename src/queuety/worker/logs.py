"""Readable logs by default, unless the app has set logging up itself."""

from __future__ import annotations

import json
import logging
from datetime import UTC, datetime
from typing import Any

from queuety.context import running_job
from queuety.jobs.attempts import MAX_TRACEBACK_LENGTH, storable

LEVELS = ("debug", "info", "warning", "error", "critical")
FORMATS = ("text", "json")

_JOB_FIELDS = ("job_id", "handler", "queue", "attempt")


def configure_logging(level: str, log_format: str) -> None:
    handler = logging.StreamHandler()
    text = _Formatter("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S")
    handler.setFormatter(_JsonFormatter() if log_format == "json" else text)
    root = logging.getLogger()
    if log_format == "json":
        root.handlers = [old for old in root.handlers if type(old) is not logging.StreamHandler]
        root.addHandler(handler)
        root.setLevel(level.upper())
        logging.captureWarnings(True)
    else:
        logging.basicConfig(level=level.upper(), handlers=[handler])
    logging.getLogger("queuety").setLevel(level.upper())


class _Formatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        return storable(super().formatException(ei), MAX_TRACEBACK_LENGTH)


class _JsonFormatter(_Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
            **_running_job_fields(),
            **{name: getattr(record, name) for name in _JOB_FIELDS if hasattr(record, name)},
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry, default=str)


def _running_job_fields() -> dict[str, object]:
    """So that a job's own lines say whose they are."""
    assignment = getattr(running_job.get(), "assignment", None)
    return assignment.tags() if assignment else {}
