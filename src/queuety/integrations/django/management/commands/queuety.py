"""`manage.py queuety ...`: the whole command line, on the project's app."""

from __future__ import annotations

import argparse
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from queuety.cli.main import main

APP = "queuety.integrations.django:app"


class Command(BaseCommand):
    help = "Run a Queuety command, such as work or status."
    requires_system_checks = ()

    def run_from_argv(self, argv: list[str]) -> None:
        """Django has acted on its two options already. The rest is ours to parse, --help too."""
        djangos = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        djangos.add_argument("--settings")
        djangos.add_argument("--pythonpath")
        ours = djangos.parse_known_args(argv[2:])[1]
        main(ours, app_spec=APP, prog_name=f"{Path(argv[0]).name} queuety")

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("args", nargs=argparse.REMAINDER)

    def handle(self, *args: str, **options: Any) -> None:
        """For `call_command`."""
        out, err = self.stdout._out, self.stderr._out
        try:
            with redirect_stdout(out), redirect_stderr(err):
                main(args, app_spec=APP)
        except SystemExit as failure:
            status = failure.code if isinstance(failure.code, int) else 1
            raise CommandError(f"queuety {' '.join(args)} failed", returncode=status) from None
