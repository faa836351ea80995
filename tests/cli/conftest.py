import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass

import pytest

from queuety.cli import main

APP = """
    from dataclasses import dataclass
    from queuety import Job, Queuety

    app = Queuety()

    @dataclass
    class Add(Job):
        a: int
        b: int = 1
        queue = "sums"

        def handle(self):
            return self.a + self.b

    @app.handler("greet")
    async def greet(payload):
        return "hello"
"""


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def output(self):
        assert self.status == 0, self.err
        return self.out

    @property
    def json(self):
        return json.loads(self.output)

    @property
    def mistake(self):
        assert self.status != 0
        [line] = self.err.splitlines()
        assert line.startswith("queuety: ")
        return line


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = 0
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def cli(run, app, database_url):
    """`run`, on the database of `app`."""
    app.migrate()
    return lambda *arguments: run(*arguments, "--database", database_url)


@pytest.fixture
def project(tmp_path):
    """A folder whose jobs.py has an app."""
    (tmp_path / "jobs.py").write_text(textwrap.dedent(APP))
    return tmp_path


@pytest.fixture
def shell(project):
    """Runs a command in `project`, in a process of its own, which alone imports the app."""

    def run(*arguments, input="", **environment):
        done = subprocess.run(
            [sys.executable, "-m", "queuety", *map(str, arguments)],
            cwd=project,
            env={**os.environ, **environment},
            input=input,
            capture_output=True,
            text=True,
        )
        return Outcome(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def buried(app):
    """Makes a job that has failed for good with this message, and gives its id."""

    @app.handler("fail", max_attempts=1)
    def fail(payload):
        raise ValueError(payload["message"])

    def make(message="no luck", **options):
        handle = app.dispatch("fail", {"message": message}, **options)
        app.flush(options.get("queue", "default"))
        return handle.id

    return make
