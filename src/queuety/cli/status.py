"""`queuety status`."""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import click

from queuety import DatabaseUnavailable, JobStatus, QueueRecord, Queuety
from queuety.cli.output import fields_of, format_option, say, show_rows, table
from queuety.cli.target import pass_app
from queuety.cli.text import one_line
from queuety.support import checks

_COUNTS = [status.value for status in JobStatus]
_WORKER_COLUMNS = [
    "worker",
    "queues",
    "processes",
    "concurrency",
    "holding",
    "started_at",
    "release",
]
# Counting a large table every second would slow the workers.
_MOST_WATCHED = 10_000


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
        say(_overview(app, queue))
    else:
        columns = ["queue", *_COUNTS, "due", "oldest_due_at", "paused", "served"]
        show_rows(map(_row, _queues(app, queue)), columns, output_format)


def _watch(app: Queuety, queue: str | None, interval: float) -> None:
    from rich.live import Live
    from rich.text import Text

    app.workers()  # a database that was never there is a mistake, not an outage
    with Live(screen=True, auto_refresh=False) as screen:
        while True:
            try:
                body = f"{_overview(app, queue, _MOST_WATCHED)}\n\n{_pace(app, queue)}"
            except DatabaseUnavailable as error:
                body = one_line(str(error))
            now = f"{datetime.now(UTC):%H:%M:%S %Z}"
            heading = one_line(f"{now}  Ctrl-C to leave  {app._core.settings.database_url}")
            view = Text.assemble((heading, "bold"), "\n\n", body, no_wrap=True, overflow="ellipsis")
            screen.update(view, refresh=True)
            time.sleep(interval)


def _queues(app: Queuety, only: str | None, most: int | None = None) -> list[QueueRecord]:
    return [queue for queue in app.queues(count_up_to=most) if only in (None, queue.name)]


def _row(queue: QueueRecord) -> dict[str, Any]:
    fields = dict(fields_of(queue))
    return {"queue": fields.pop("name"), **fields.pop("counts"), **fields}


def _overview(app: Queuety, only: str | None, most: int | None = None) -> str:
    return f"{_queue_table(_queues(app, only, most), most)}\n\n{_worker_table(app)}"


def _queue_table(queues: Sequence[QueueRecord], most: int | None) -> str:
    def row(name: str, summed: Sequence[QueueRecord], note: str | None) -> dict[str, Any]:
        cells = {key: _total([queue.counts[key] for queue in summed], most) for key in _COUNTS}
        return {"queue": name, **cells, "note": note}

    rows = [row(queue.name, [queue], _note(queue)) for queue in queues]
    if len(rows) > 1:
        rows.append(row("(all)", queues, None))
    return table(rows, ["queue", *_COUNTS, "note"]) if rows else "No jobs."


def _total(counts: Sequence[int], most: int | None) -> str:
    return f"{sum(counts)}+" if most and max(counts) >= most else str(sum(counts))


def _pace(app: Queuety, queue: str | None) -> str:
    last, current = app.activity(1, queue)
    return (
        f"This minute: {current.completed} completed, {current.failed} failed. "
        f"The minute before: {last.completed} completed, {last.failed} failed."
    )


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
