"""`queuety metrics`."""

from __future__ import annotations

import click
from msgspec.structs import asdict

from queuety import HandlerMetrics, Queuety
from queuety.cli.output import format_option, show_rows
from queuety.cli.target import pass_app
from queuety.cli.text import counted
from queuety.dashboard.wording import duration, percent


@click.command()
@click.option("--minutes", default=60, show_default=True, help="How far back to look.")
@click.option("--queue", metavar="NAME", help="Only this queue.")
@format_option
@pass_app
def metrics(app: Queuety, minutes: int, queue: str | None, output_format: str) -> None:
    """Report each handler's attempts, failures and run times."""
    found = app.metrics(minutes, queue)
    if output_format == "table":
        columns = ["handler", "count", "failed", "failure_rate", "median", "p95", "mean_wait"]
        empty = f"No job has run in the last {counted(minutes, 'minute')}."
        show_rows(map(_for_people, found), columns, output_format, empty=empty)
    else:
        show_rows(found, HandlerMetrics.__struct_fields__, output_format)


def _for_people(row: HandlerMetrics) -> dict[str, object]:
    times = {name: duration(getattr(row, name)) for name in ("median", "p95", "mean_wait")}
    return {**asdict(row), **times, "failure_rate": percent(row.failure_rate)}
