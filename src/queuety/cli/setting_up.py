"""Commands for a new deployment: what the code offers, and what the database needs."""

from __future__ import annotations

from typing import Any

import click

from queuety.cli.output import format_option, say, show_rows
from queuety.cli.progress import progress_bar
from queuety.cli.target import Target, make_current_folder_importable, pass_target
from queuety.jobs.handlers import ClassHandler, FunctionHandler, Handler, NamedHandler
from queuety.jobs.names import import_name


@click.command()
@click.argument("packages", metavar="[PACKAGE]...", nargs=-1)
@format_option
@pass_target
def discover(target: Target, /, packages: tuple[str, ...], output_format: str) -> None:
    """List the jobs and handlers that the app knows.

    Every module below each PACKAGE is imported first, as app.discover() would. Nothing is stored.
    """
    if not packages:
        target.require_app_spec()
    make_current_folder_importable()
    app = target.load()
    for package in packages:
        app.discover(package)
    show_rows(
        map(_describe, app._core.registry.handlers()),
        ["name", "kind", "async", "defined_as"],
        output_format,
        empty="No job classes or handlers.",
    )


@click.command()
@click.option("--sql", is_flag=True, help="Print the SQL that is due, and run nothing.")
@click.option(
    "--from",
    "since",
    type=click.IntRange(min=0),
    metavar="N",
    help="With --sql: start from this version, not the database's. 0 is an empty database.",
)
@click.option("--check", is_flag=True, help="Change nothing, and exit with 1 if a step is due.")
@pass_target
def migrate(target: Target, /, sql: bool, since: int | None, check: bool) -> None:
    """Create the tables, or bring them up to date.

    It is safe to run again and while the queue is in use, and works whatever auto_migrate says.
    """
    from queuety.store.schema import migrations

    latest = migrations.latest_version()
    if sql and check:
        raise click.UsageError("give --sql or --check, not both")
    if since is not None and not sql:
        raise click.UsageError("--from needs --sql")
    if since is not None and since > latest:
        raise click.UsageError(f"--from is {since}, but the latest schema version is {latest}")
    core = target.load()._core
    schema, url = core.store.schema, core.settings.database_url
    if not (sql or check):
        with progress_bar("Migrating"):
            found = schema.migrate()
        state = "was already at" if found == latest else "is now at"
        say(f"{url} {state} schema version {latest}.")
        return
    if since is None and url.kind == "sqlite" and not url.path.exists():
        since = 0  # looking would create the file
    due = schema.due() if since is None else [p for p in migrations.phases() if p.version > since]
    if sql:
        statements = [f"{statement};" for statement in schema.script(due)]
        click.echo("\n\n".join(statements) or "-- Nothing is due.")
    elif due:
        steps = ", ".join(f"{phase.name} ({phase.label})" for phase in due)
        found = migrations.version_before(due)
        say(f"{url} is at schema version {found} of {latest}. Due: {steps}.")
        raise SystemExit(1)
    else:
        say(f"{url} is at schema version {latest}. Nothing is due.")


_KINDS = {ClassHandler: "job class", FunctionHandler: "job function", NamedHandler: "handler"}


def _describe(handler: Handler) -> dict[str, Any]:
    assert isinstance(handler, ClassHandler | NamedHandler)
    code = handler.cls if isinstance(handler, ClassHandler) else handler.target
    return {
        "name": handler.name,
        "kind": _KINDS[type(handler)],
        "async": handler.is_async,
        "defined_as": import_name(code if hasattr(code, "__qualname__") else type(code)),
    }
