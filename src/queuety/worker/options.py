"""How one worker is asked to work."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from queuety.errors import OptionError
from queuety.support import checks
from queuety.worker import logs

MOST_PROCESSES = 1024
MOST_CONCURRENCY = 100_000
QUEUE_ORDERS = ("strict", "turns")


@dataclass(frozen=True)
class WorkOptions:
    queues: tuple[str, ...] = ("default",)
    min_workers: int = 1
    max_workers: int = 1
    concurrency: int = 1
    once: bool = False
    burst: bool = False
    log_level: str = "info"
    log_format: str = "text"
    queue_order: str = "strict"
    in_process: bool = False  # a flush: it does no maintenance, and gives up in an outage

    @classmethod
    def parse(
        cls,
        *,
        queue: str | Sequence[str] = "default",
        workers: int | None = None,
        min_workers: int | None = None,
        max_workers: int | None = None,
        concurrency: int = 1,
        once: bool = False,
        burst: bool = False,
        log_level: str = "info",
        log_format: str = "text",
        queue_order: str = "strict",
    ) -> WorkOptions:
        least, most = _pool_size(workers, min_workers, max_workers)
        return cls(
            parse_queues(queue),
            1 if once else least,
            1 if once else most,
            _at_most("--concurrency", concurrency, MOST_CONCURRENCY),
            once,
            burst or once,
            checks.choice("--log-level", log_level.lower(), logs.LEVELS),
            checks.choice("--log-format", log_format.lower(), logs.FORMATS),
            checks.choice("--queue-order", queue_order, QUEUE_ORDERS),
        )


def parse_queues(given: str | Sequence[str]) -> tuple[str, ...]:
    lists = [given] if isinstance(given, str) else given
    names = [name.strip() for names in lists for name in names.split(",") if name.strip()]
    if not names:
        raise checks.refusal("--queue", "one or more names, or *", given)
    checked = (name if name == "*" else checks.queue_name("--queue", name) for name in names)
    return tuple(dict.fromkeys(checked))


def _pool_size(workers: int | None, least: int | None, most: int | None) -> tuple[int, int]:
    if workers is not None:
        if least is not None or most is not None:
            raise OptionError("give --workers, or else --min-workers and --max-workers, not both")
        least = most = _at_most("--workers", workers, MOST_PROCESSES)
    least = _at_most("--min-workers", 1 if least is None else least, MOST_PROCESSES)
    most = _at_most("--max-workers", least if most is None else most, MOST_PROCESSES)
    if most < least:
        raise OptionError(f"--max-workers, {most}, is less than --min-workers, {least}")
    return least, most


def _at_most(what: str, value: int, most: int) -> int:
    if checks.count(what, value) > most:
        raise checks.refusal(what, f"at most {most}", value)
    return value
