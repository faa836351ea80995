"""`queuety status`."""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import click

from queuety import DatabaseUnavailable, JobStatus, QueueRecord, Queuety, checks
from queuety.cli.output import fields_of, format_option, say, show_rows, table
from queuety.cli.target import pass_app
from queuety.cli.text import one_line

_COUNTS = [status.value for status in JobStatus]
_WORKER_COLUMNS = ["worker", "queues", "processes", "concurrency", "started_at"]


@click.command()
@click.option("--queue", metavar="NAME", help="Only this queue.")
@click.option("--watch", is_flag=True, help="Keep the table up to date, until Ctrl-C.")
@click.option(
    "--interval",
    default=1.0,
    metavar="SECONDS",
    show_default=True,
    help="How often --watch looks.",
)
@format_option
@pass_app
def status(
    app: Queuety, /, queue: str | None, watch: bool, interval: float, output_format: str
) -> None:
    """Count the jobs on each queue, and list the workers."""
    if queue is not None:
        checks.queue_name("--queue", queue)
    if watch:
        if output_format != "table" or not sys.stdout.isatty():
            raise click.UsageError("--watch draws a table on a terminal; leave it out for a pipe")
        _watch(app, queue, checks.duration("--interval", interval, positive=True))
    elif output_format == "table":
        say(_overview(app, _queues(app, queue)))
    else:
        columns = ["queue", *_COUNTS, "paused", "served"]
        show_rows(map(_row, _queues(app, queue)), columns, output_format)


def _watch(app: Queuety, queue: str | None, interval: float) -> None:
    from rich.live import Live
    from rich.text import Text

    _queues(app, queue)  # a database that was never there is a mistake, not an outage
    with Live(screen=True, auto_refresh=False) as screen:
        while True:
            try:
                body = _overview(app, _queues(app, queue))
            except DatabaseUnavailable as error:
                body = one_line(str(error))
            now = f"{datetime.now(UTC):%H:%M:%S %Z}"
            heading = one_line(f"{now}  Ctrl-C to leave  {app._core.settings.database_url}")
            view = Text.assemble((heading, "bold"), "\n\n", body, no_wrap=True, overflow="ellipsis")
            screen.update(view, refresh=True)
            time.sleep(interval)


def _queues(app: Queuety, only: str | None) -> list[QueueRecord]:
    return [queue for queue in app.queues() if only in (None, queue.name)]


def _row(queue: QueueRecord) -> dict[str, Any]:
    return {"queue": queue.name, **queue.counts, "paused": queue.paused, "served": queue.served}


def _overview(app: Queuety, queues: Sequence[QueueRecord]) -> str:
    return f"{_queue_table(queues)}\n\n{_worker_table(app)}"


def _queue_table(queues: Sequence[QueueRecord]) -> str:
    rows = [{**_row(queue), "note": _note(queue)} for queue in queues]
    if len(rows) > 1:
        totals = {name: sum(row[name] for row in rows) for name in _COUNTS}
        rows.append({"queue": "(all)", **totals, "note": None})
    return table(rows, ["queue", *_COUNTS, "note"]) if rows else "No jobs."


def _note(queue: QueueRecord) -> str | None:
    if queue.paused:
        return "paused"
    return "no worker" if queue.counts[JobStatus.PENDING] and not queue.served else None


def _worker_table(app: Queuety) -> str:
    rows = [
        {
            **fields_of(found),
            "worker": f"{found.host}:{found.pid}",
            "queues": ",".join(found.queues),
        }
        for found in app.workers()
        if found.alive
    ]
    return table(rows, _WORKER_COLUMNS) if rows else "No workers are running."
