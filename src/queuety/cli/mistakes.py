"""The one place where errors become a line and an exit status."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import click

from queuety.cli.text import one_line
from queuety.errors import QueuetyError


@contextmanager
def exiting_on_mistakes() -> Iterator[None]:
    """An error in users' own code passes through, since its traceback is what they need."""
    try:
        yield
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


def remark(message: str) -> None:
    """Say something beside the output, where a pipe will not pick it up."""
    print(f"queuety: {one_line(message)}", file=sys.stderr)


def _fail(message: str, status: int) -> NoReturn:
    remark(message)
    sys.exit(status)
