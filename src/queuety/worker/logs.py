"""Readable logs by default, unless the app has set logging up itself."""

from __future__ import annotations

import json
import logging
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from queuety.jobs.attempts import MAX_TRACEBACK_LENGTH, storable
from queuety.jobs.context import running_job
from queuety.support.redaction import redact_record

LEVELS = ("debug", "info", "warning", "error", "critical")
FORMATS = ("text", "json")

_OUR_LOGGERS = (logging.getLogger("queuety"), logging.getLogger("queuety.worker"))
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}
_ESCAPES = {
    code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) not in "\t\n"
}


def configure_logging(level: str, log_format: str) -> None:
    handler = logging.StreamHandler()
    text = _TextFormatter("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S")
    handler.setFormatter(_JsonFormatter() if log_format == "json" else text)
    handler.addFilter(redact_record)
    root = logging.getLogger()
    if log_format == "json":
        root.handlers = [old for old in root.handlers if type(old) is not logging.StreamHandler]
        root.addHandler(handler)
        root.setLevel(level.upper())
        logging.captureWarnings(True)
    else:
        logging.basicConfig(level=level.upper(), handlers=[handler])
    logging.getLogger("queuety").setLevel(level.upper())
    enable_our_loggers()


def enable_our_loggers() -> None:
    """By default, `dictConfig` and `fileConfig` disable every logger that they do not name."""
    for logger in _OUR_LOGGERS:
        logger.disabled = False


class _Formatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        return storable(super().formatException(ei), MAX_TRACEBACK_LENGTH)


class _TextFormatter(_Formatter):
    def format(self, record: logging.LogRecord) -> str:
        """An error may quote anybody's text, which must not drive the reader's terminal."""
        return super().format(record).translate(_ESCAPES)


class _JsonFormatter(_Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        elif record.exc_text:  # which is all that redaction leaves
            entry["exception"] = record.exc_text
        if record.stack_info:
            entry["stack"] = record.stack_info
        extra = {
            str(name): _as_json(value)
            for name, value in vars(record).items()
            if name not in _STANDARD_FIELDS and name not in entry
        }
        return json.dumps({**entry, **_running_job_fields(), **extra}, default=str)


def _as_json(value: object) -> object:
    """A value that JSON cannot hold, such as NaN or a cycle, must not cost the whole record."""
    with suppress(TypeError, ValueError):
        json.dumps(value, default=str, allow_nan=False)
        return value
    return repr(value)


def _running_job_fields() -> dict[str, object]:
    """So that a job's own lines say whose they are."""
    assignment = getattr(running_job.get(), "assignment", None)
    return assignment.log_fields() if assignment else {}
