"""Commands for a new deployment: what the code offers, and what the database needs."""

from __future__ import annotations

from typing import Any

import click

from queuety.cli.output import format_option, say, show_rows
from queuety.cli.progress import progress_bar
from queuety.cli.target import Target, make_current_folder_importable, pass_target
from queuety.jobs.handlers import ClassHandler, Handler, NamedHandler
from queuety.jobs.names import import_name


@click.command()
@click.argument("packages", metavar="[PACKAGE]...", nargs=-1)
@format_option
@pass_target
def discover(target: Target, /, packages: tuple[str, ...], output_format: str) -> None:
    """List the job classes and handlers that the app knows.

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
@click.option("--sql", is_flag=True, help="Print the SQL for an empty database, and run nothing.")
@pass_target
def migrate(target: Target, /, sql: bool) -> None:
    """Create the tables, or bring them up to date.

    It is safe to run again, and works whatever auto_migrate says.
    """
    from queuety.store.migrations import VERSION, statements_since

    core = target.load()._core
    if sql:
        click.echo("\n\n".join(f"{each};" for each in statements_since(core.store.dialect, 0)))
        return
    with progress_bar("Migrating"):
        found = core.store.migrate()
    state = "was already at" if found == VERSION else "is now at"
    say(f"{core.settings.database_url} {state} schema version {VERSION}.")


def _describe(handler: Handler) -> dict[str, Any]:
    assert isinstance(handler, ClassHandler | NamedHandler)
    code = handler.cls if isinstance(handler, ClassHandler) else handler.target
    return {
        "name": handler.name,
        "kind": "job class" if isinstance(handler, ClassHandler) else "handler",
        "async": handler.is_async,
        "defined_as": import_name(code if hasattr(code, "__qualname__") else type(code)),
    }
