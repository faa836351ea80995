"""The command's entry point."""

from __future__ import annotations

import io
import pkgutil
import sys
from collections.abc import Sequence

import click

from queuety.cli.mistakes import exiting_on_mistakes
from queuety.support import checks
from queuety.support.extras import require_posix

# Each is imported when it is asked for, so that no command pays for another's imports.
_COMMANDS = {
    "work": "working:work",
    "flush": "flushing:flush",
    "dispatch": "dispatching:dispatch",
    "status": "status:status",
    "list": "reports:list_jobs",
    "inspect": "reports:inspect",
    "stream": "streams:stream_job",
    "limits": "reports:limits",
    "retry": "jobs:retry",
    "cancel": "jobs:cancel",
    "bury": "jobs:bury",
    "delete": "jobs:delete",
    "pause": "queues:pause",
    "resume": "queues:resume",
    "hold": "holds:hold",
    "release-hold": "holds:release_hold",
    "retry-buried": "queues:retry_buried",
    "recover": "queues:recover",
    "purge": "queues:purge",
    "discover": "setting_up:discover",
    "migrate": "setting_up:migrate",
    "batch": "batches:batch",
    "schedule": "schedules:schedule",
    "workflow": "workflows:workflow",
    "dashboard": "dashboard:dashboard",
    "metrics": "metrics:metrics",
    "exporter": "exporter:exporter",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            raise click.UsageError(checks.unknown("command", cmd_name, _COMMANDS))
        command: click.Command = pkgutil.resolve_name(f"queuety.cli.{_COMMANDS[cmd_name]}")
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="queuety", message="queuety %(version)s")
def queuety() -> None:
    """A job queue that lives in the database you already have.

    Every command takes --app or --database, after its name.
    """


def main(
    argv: Sequence[str] | None = None, *, app_spec: str | None = None, prog_name: str = "queuety"
) -> None:
    """Run one command; a failure raises `SystemExit`. `app_spec` is the default for `--app`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for text that the locale cannot spell
    with exiting_on_mistakes():
        require_posix()
        status = queuety.main(argv, prog_name, standalone_mode=False, obj=app_spec)
    if status:
        sys.exit(status)
