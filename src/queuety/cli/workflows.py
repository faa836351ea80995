"""`queuety workflow`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click
from msgspec.structs import asdict

from queuety import PayloadError, Queuety, WorkflowStateError, WorkflowStatus
from queuety.cli.filters import tag_flag
from queuety.cli.output import format_option, say, show_record, show_rows
from queuety.cli.streams import stream_run
from queuety.cli.target import pass_app
from queuety.serialization import decode_json
from queuety.support.checks import MAX_COUNT

_COLUMNS = ("id", "name", "status", "current_step", "waiting_for", "created_at", "error")
_STEP_COLUMNS = ("step", "kind", "status", "done", "total")
_CALL_COLUMNS = ("position", "step", "kind", "status", "job_id", "child_id", "error")
_BUDGETS = ("cost-units", "transitions", "for-each-items", "state-bytes", "started-workflows")
_run_id = click.argument("run_id", metavar="ID", type=int)


def _budget_options(command: Callable[..., None]) -> Callable[..., None]:
    for budget in reversed(_BUDGETS):
        option = click.option(f"--max-{budget}", type=int, metavar="N", help="A new budget.")
        command = option(command)
    return command


@click.group()
def workflow() -> None:
    """Inspect and steer workflow runs."""


workflow.add_command(stream_run)


@workflow.command("list")
@click.option(
    "--status",
    type=click.Choice([status.value for status in WorkflowStatus], case_sensitive=False),
    help="Only runs with this status.",
)
@click.option("--name", metavar="NAME", help="Only runs of this workflow.")
@click.option("--version", type=int, metavar="N", help="Only runs that began at this version.")
@click.option("--signal", metavar="NAME", help="Only runs that are waiting for this signal.")
@click.option("--parent", type=int, metavar="ID", help="Only children of this run.")
@tag_flag("Only runs with this tag. Repeat it for runs that have several.")
@click.option("--limit", type=int, default=50, show_default=True, help="How many to show.")
@click.option("--before", type=int, metavar="ID", help="Only those older than this one.")
@format_option
@pass_app
def list_runs(app: Queuety, /, output_format: str, **filters: Any) -> None:
    """List runs, newest first."""
    runs = app.workflows(**filters)
    show_rows(runs, _COLUMNS, output_format, empty="No workflow runs.")


@workflow.command()
@_run_id
@format_option
@pass_app
def status(app: Queuety, /, run_id: int, output_format: str) -> None:
    """Show a run's state, steps and budgets."""
    run = app.workflow_status(run_id)
    if output_format != "table":
        return show_record(run, output_format)
    fields = {name: value for name, value in asdict(run).items() if name not in ("steps", "budget")}
    show_record(fields, output_format)
    say("")
    steps = ({"step": step.name, **asdict(step)} for step in run.steps)
    columns = _CALL_COLUMNS if run.is_durable else _STEP_COLUMNS
    show_rows(steps, columns, output_format, empty="No steps yet.")
    say("")
    budgets = ({"budget": name, **asdict(usage)} for name, usage in run.budget.items())
    return show_rows(budgets, ("budget", "used", "limit"), output_format)


@workflow.command()
@_run_id
@click.option("--limit", type=int, default=1000, show_default=True, help="The latest N events.")
@format_option
@pass_app
def timeline(app: Queuety, /, run_id: int, limit: int, output_format: str) -> None:
    """Show what has happened to a run, oldest first."""
    events = app.workflow_timeline(run_id, limit)
    show_rows(events, ("at", "type", "step", "job_id", "detail", "data"), output_format)


@workflow.command()
@_run_id
@pass_app
def export(app: Queuety, /, run_id: int) -> None:
    """Print a run as JSON, with its whole timeline and its children."""
    show_record(_exported(app, run_id), "json")


def _exported(app: Queuety, run_id: int) -> dict[str, Any]:
    run = asdict(app.workflow_status(run_id))
    children = reversed(app.workflows(limit=MAX_COUNT, parent=run_id))
    return run | {
        "timeline": app.workflow_timeline(run_id, MAX_COUNT),
        "children": [_exported(app, child.id) for child in children],
    }


@workflow.command()
@_run_id
@click.argument("name")
@click.option("--data", default="null", metavar="JSON", help="What the signal brings.")
@click.option("--key", help="Send nothing if the run has had a signal with this key.")
@click.option("--wait", metavar="WAIT_ID", help="Answer this wait, or fail if it is over.")
@pass_app
def signal(
    app: Queuety, /, run_id: int, name: str, data: str, key: str | None, wait: str | None
) -> None:
    """Send a signal. It is kept until a step waits for it.

    \b
      queuety workflow signal 7 approval --data '{"by": "editor"}'
    """
    app.signal(run_id, name, _json("--data", data), key=key, wait=wait)
    _say_status(app, run_id)


@workflow.command()
@_run_id
@pass_app
def pause(app: Queuety, /, run_id: int) -> None:
    """Let the current step's jobs finish, and start no other step."""
    app.pause_workflow(run_id)
    _say_status(app, run_id)


@workflow.command()
@_run_id
@pass_app
def resume(app: Queuety, /, run_id: int) -> None:
    """Let a paused run go on."""
    app.resume_workflow(run_id)
    _say_status(app, run_id)


@workflow.command()
@_run_id
@pass_app
def cancel(app: Queuety, /, run_id: int) -> None:
    """Stop a run and its children, and run its compensations."""
    if not app.cancel_workflow(run_id):
        found = app.workflow_status(run_id).status
        if found != WorkflowStatus.CANCELLED:
            raise WorkflowStateError(f"run {run_id} has {found}: it is too late to cancel it")
    _say_status(app, run_id)


@workflow.command()
@_run_id
@click.option("--state", default="{}", metavar="JSON", help="Keys to merge into the run's state.")
@_budget_options
@pass_app
def retry(app: Queuety, /, run_id: int, state: str, **budgets: int | None) -> None:
    """Go on from the step that failed, keeping its finished branches."""
    app.retry_workflow(run_id, state=_json("--state", state), **budgets)
    _say_status(app, run_id)


@workflow.command()
@_run_id
@click.option(
    "--from-step",
    metavar="STEP",
    help="The position or name of the first step to run again.  [default: where it stopped]",
)
@pass_app
def fork(app: Queuety, /, run_id: int, from_step: str | None) -> None:
    """Start a new run of a durable function, from a step of this one."""
    step = int(from_step) if from_step and from_step.isdecimal() else from_step
    _say_status(app, app.fork_workflow(run_id, step).id)


def _json(flag: str, text: str) -> Any:
    try:
        return decode_json(text)
    except PayloadError as error:
        raise click.UsageError(f"{flag} is not JSON: {str(error).partition(': ')[2]}") from None


def _say_status(app: Queuety, run_id: int) -> None:
    run = app.workflow_status(run_id)
    if run.status == WorkflowStatus.FAILED:
        say(f"Run {run_id} has failed: {run.error}")
    elif run.status == WorkflowStatus.WAITING:
        say(f"Run {run_id} is waiting for {run.waiting_for}.")
    else:
        say(f"Run {run_id} is {run.status}.")
