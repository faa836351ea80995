"""The command's entry point, and the one place where errors become a line and an exit status."""

from __future__ import annotations

import os
import pkgutil
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from queuety import checks
from queuety.cli.text import one_line
from queuety.errors import QueuetyError

# Each is imported when it is asked for, so that no command pays for another's imports.
_COMMANDS = {
    "work": "working:work",
    "batch": "batches:batch",
    "schedule": "schedules:schedule",
    "workflow": "workflows:workflow",
    "dashboard": "dashboard:dashboard",
    "metrics": "metrics:metrics",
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
    try:
        status = queuety.main(argv, prog_name, standalone_mode=False, obj=app_spec)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        sys.exit(130)
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except QueuetyError as error:
        _fail(str(error), 1)
    if status:
        sys.exit(status)


def _fail(message: str, status: int) -> NoReturn:
    print(f"queuety: {one_line(message)}", file=sys.stderr)
    sys.exit(status)
