"""A real `queuety dashboard`, on a free port of loopback."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Dashboard(NamedTuple):
    url: str  # with no slash at the end
    process: subprocess.Popen[str]


@contextmanager
def running_dashboard(database_url: str, *flags: str, **environment: str) -> Iterator[Dashboard]:
    command = [sys.executable, "-m", "queuety", "dashboard", "--database", database_url]
    with subprocess.Popen(
        [*command, "--port", "0", *flags],
        env={**os.environ, **environment},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert process.stdout
            announced = re.search(r"(http://\S+)/", process.stdout.readline())
            assert announced, "the dashboard did not start"
            yield Dashboard(announced[1], process)
        finally:
            process.kill()
