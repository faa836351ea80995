"""Commands that report on jobs and limits."""

from __future__ import annotations

from textwrap import indent
from typing import Any

import click

from queuety import JobError, JobRecord, JobStatus, Queuety
from queuety.cli.filters import filter_options
from queuety.cli.mistakes import remark
from queuety.cli.output import fields_of, format_option, say, show_record, show_rows
from queuety.cli.target import pass_app
from queuety.cli.text import one_line
from queuety.jobs.tags import describe
from queuety.support import checks

_JOB_COLUMNS = ["id", "handler", "queue", "priority", "status", "attempts", "created_at", "detail"]
_LIMIT_COLUMNS = ["kind", "key", "window", "used", "limit", "waiting", "until"]

_limit_option = click.option(
    "--limit", default=100, metavar="N", show_default=True, help="The most rows to show."
)


@click.command("list")
@filter_options
@click.option("--before", type=int, metavar="ID", help="Only jobs listed after this one.")
@_limit_option
@format_option
@pass_app
def list_jobs(
    app: Queuety, /, before: int | None, limit: int, output_format: str, **filter: Any
) -> None:
    """List jobs, newest first."""
    jobs = app.jobs(limit=checks.count("--limit", limit), before=before, **filter)
    if output_format == "json":
        show_rows(jobs, _JOB_COLUMNS, output_format)
    else:
        columns = [*_JOB_COLUMNS, "payload"] if output_format == "csv" else _JOB_COLUMNS
        rows = [{**fields_of(job), "detail": _detail(job)} for job in jobs]
        show_rows(rows, columns, output_format, empty="No jobs.")
    if len(jobs) == limit and app.jobs(limit=1, before=jobs[-1], **filter):
        remark(f"there are more: raise --limit, or go on with --before {jobs[-1].id}")


@click.command()
@click.argument("job_id", metavar="ID", type=int)
@format_option
@pass_app
def inspect(app: Queuety, /, job_id: int, output_format: str) -> None:
    """Show one job: its payload, result and errors."""
    job = app.job(job_id)
    if output_format != "table":
        show_record(job, output_format)
        return
    shown = {"skipped": job.skipped or None, "errors": None, "tags": describe(job.tags) or None}
    show_record({**fields_of(job), **shown}, output_format)
    for error in job.errors:
        place = f"Attempt {error.attempt}" if error.hook is None else f"The {error.hook} hook"
        say(f"\n{place} failed at {error.at:%Y-%m-%d %H:%M:%S %Z}:")
        say(indent(error.traceback.rstrip() or _summary(error), "  "))


@click.command()
@_limit_option
@format_option
@pass_app
def limits(app: Queuety, /, limit: int, output_format: str) -> None:
    """Show the locks, groups and windows in use.

    Holds, budgets and throttles are listed too. WAITING counts the jobs that each holds back.
    """
    found = app.limits(checks.count("--limit", limit) + 1)
    show_rows(found[:limit], _LIMIT_COLUMNS, output_format, empty="No limits are in use.")
    if len(found) > limit:
        remark("there are more: raise --limit")


def _detail(job: JobRecord) -> str | None:
    """Why the job is as it is."""
    if job.status == JobStatus.BURIED and job.errors:
        return _summary(([error for error in job.errors if error.hook is None] or job.errors)[-1])
    return f"waiting for {job.waiting_for}" if job.waiting_for else job.note


def _summary(error: JobError) -> str:
    return one_line(f"{error.type}: {error.message}")
