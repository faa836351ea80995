"""The projects here import `celery`. Each is run as it is, and then with that one word changed."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from harness.processes import kill_family
from harness.servers import Redis
from harness.worker_process import ROOT

collect_ignore = ["plain", "django_site", "flask_site"]


class Project:
    def __init__(self, name, folder, environment, *, is_moved, stack):
        self.folder = shutil.copytree(Path(__file__).with_name(name), folder / name)
        self.environment = {**os.environ, "PYTHONPATH": str(ROOT), **environment}
        self.log = folder / "worker.log"
        self._stack = stack
        if is_moved:
            for file in self.folder.rglob("*.py"):
                file.write_text(re.sub(r"from celery\b", "from queuety.celery", file.read_text()))

    def start(self, command):
        with self.log.open("ab") as log:
            process = subprocess.Popen(**self._process(command), stdout=log, stderr=log)
        self._stack.callback(process.wait)
        self._stack.callback(kill_family, process.pid)

    def run(self, command):
        ran = subprocess.run(**self._process(command), capture_output=True, text=True, timeout=500)
        log = self.log.read_text()[-5000:] if self.log.exists() else ""
        assert ran.returncode == 0, f"{log}\n{ran.stdout}{ran.stderr}"
        return ran.stdout + ran.stderr

    def _process(self, command):
        arguments = [sys.executable, "-m", *command.split()]
        return {"args": arguments, "cwd": self.folder, "env": self.environment}


@pytest.fixture
def project(tmp_path, diary):
    """`project(name, is_moved=True, **environment)`."""
    with ExitStack() as stack:
        yield lambda name, is_moved=True, **environment: Project(
            name, tmp_path, environment, is_moved=is_moved, stack=stack
        )


@pytest.fixture
def redis_url(unavailable):
    if not Redis.available():
        unavailable("redis-server is not installed")
    with Redis(durable=False) as server:
        yield server.url
