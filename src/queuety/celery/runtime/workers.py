"""Giving a worker what a Celery app declares: schedules, queues, limits and signals."""

from __future__ import annotations

import hashlib
import logging
import os
import socket
from collections.abc import Mapping
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from msgspec.structs import replace

from queuety import ConfigurationError, JobEvent, OptionError, Queuety, RecordedError
from queuety.celery import signals
from queuety.celery.runtime import current, database, lookup, messages, routing, unused
from queuety.celery.schedules import crontab, schedule
from queuety.worker.options import parse_queues

if TYPE_CHECKING:
    from queuety.celery.app.base import Celery

LONGEST_NAME = 191  # of a schedule

_listening: WeakSet[Queuety] = WeakSet()
_set_up: WeakSet[Queuety] = WeakSet()


def set_up(app: Celery, queue: Queuety) -> None:
    if queue in _set_up:
        return
    _set_up.add(listening(queue))
    import_module("queuety.celery.runtime.canvases")  # its durable function
    core, conf = queue._core, app.conf
    if most := conf.worker_max_tasks_per_child:
        core.settings = replace(core.settings, worker_max_jobs=most)
    if kilobytes := conf.worker_max_memory_per_child:
        core.settings = replace(core.settings, worker_max_memory=max(kilobytes // 1024, 1))
    for name, entry in (conf.beat_schedule or {}).items():
        _schedule(app, queue, name, entry)
    core.adjust_work_flags = partial(_work_flags, app)
    queue.on_startup(partial(_start_executor, app))
    queue.on_shutdown(_stop_executor)


def listening(queue: Queuety) -> Queuety:
    """A listener costs every job a little, so it is added only for someone who will hear it."""
    if signals.task_revoked.receivers and queue not in _listening:
        _listening.add(queue)
        queue.on("cancelled", partial(_announce_revoked, queue))
        queue.on("buried", partial(_announce_if_expired, queue))
    return queue


def time_zone(app: Celery) -> str:
    zone = app.conf.timezone or database.time_zone()
    if not zone and not app.conf.enable_utc:
        raise ConfigurationError("with enable_utc off, set timezone: workers must agree on one")
    return str(zone or "UTC")


def schedule_name(call: str) -> str:
    if len(call) <= LONGEST_NAME:
        return call
    return f"{call[:100]}... {hashlib.sha256(call.encode()).hexdigest()[:16]}"


def _schedule(app: Celery, queue: Queuety, name: str, entry: Mapping[str, Any]) -> None:
    what = f"the beat_schedule entry {name!r}"
    for key in {"task", "schedule"} - entry.keys():
        raise OptionError(f"{what} needs a {key!r}")
    for key in entry.keys() - {"task", "schedule", "args", "kwargs", "options"}:
        if key != "relative" or entry[key]:
            raise OptionError(f"{what} cannot take {key!r}: use a crontab for times of day")
    options = entry.get("options") or {}
    call = messages.call_of(entry["task"], entry.get("args"), entry.get("kwargs"), options)
    for option in call.options.keys() & {"link", "link_error", "countdown", "eta", "task_id"}:
        raise OptionError(f"{what} cannot take {option}: schedule a task that makes that call")
    job, when = messages.prepare(app, call, None), entry["schedule"]
    timing: dict[str, Any]
    if isinstance(when, crontab):
        timing = {"cron": when._cron, "timezone": time_zone(app)}
    else:
        timing = {"every": when.run_every if isinstance(when, schedule) else when}
    try:
        queue.schedule(name, job.name, job.payload(), **timing, **job.options)
    except OptionError as error:
        raise OptionError(f"{what}: {error}") from None


def _work_flags(app: Celery, given: dict[str, Any]) -> dict[str, Any]:
    """A Celery worker serves its queues in turn, and all that are declared unless told which."""
    unused.log()  # this is called once, in the supervisor, and its log is set up by now
    flags: dict[str, Any] = {"queue_order": "turns"}
    if given.keys().isdisjoint(("min_workers", "max_workers", "once")):
        flags["workers"] = app.conf.worker_concurrency
    queues = parse_queues(given.get("queue") or routing.served_by_default(app.conf))
    return {**flags, **given, "queue": list(map(routing.our_name, queues))}


def _start_executor(app: Celery) -> None:
    unused.take()  # the supervisor has listed them
    if any(task.time_limit or task.soft_time_limit for task in app.tasks.values()):
        import_module("queuety.store.store")  # a limit that broke into this would leave it broken
    root = logging.getLogger()
    about = {"loglevel": root.level, "logfile": None, "format": None, "colorize": False}
    if not signals.setup_logging.send(None, **about):
        signals.after_setup_logger.send(None, logger=root, **about)
        signals.after_setup_task_logger.send(None, logger=logging.getLogger("celery.task"), **about)
    signals.celeryd_init.send(f"celery@{socket.gethostname()}", conf=app.conf, options={})
    signals.worker_init.send(None)
    signals.worker_process_init.send(None)


def _stop_executor() -> None:
    signals.worker_process_shutdown.send(None, pid=os.getpid(), exitcode=0)


def _announce_if_expired(queue: Queuety, event: JobEvent) -> None:
    """A task that expires before its retry is buried, and not cancelled."""
    if isinstance(event.error, RecordedError) and event.error.type == "JobExpired":
        _announce_revoked(queue, event)


def _announce_revoked(queue: Queuety, event: JobEvent) -> None:
    if lookup.is_task(event.payload):
        job = queue.job(event.id)
        is_expired = "expired" in (job.note or "")
        signals.task_revoked.send(
            current.app().tasks.get(event.handler),
            request=lookup.request_of(event.id, event.handler, event.payload),
            terminated=job.attempts > len(job.errors) and not is_expired,
            signum=None,
            expired=is_expired,
        )
