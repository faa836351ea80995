"""What is drawn on a terminal, and only there."""

import os
import pty
import select
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress

import pytest

from harness.waiting import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.databases("sqlite")]


class Terminal:
    def __init__(self, arguments):
        self._screen, device = pty.openpty()
        self._shown = b""
        self.process = subprocess.Popen(
            [sys.executable, "-m", "queuety", *arguments],
            stdin=subprocess.PIPE,
            stdout=device,
            stderr=device,
            env={**os.environ, "TERM": "xterm", "COLUMNS": "120", "LINES": "30"},
        )
        os.close(device)

    def shows(self, text):
        with suppress(OSError):  # the command has ended
            if select.select([self._screen], [], [], 0)[0]:
                self._shown += os.read(self._screen, 65536)
        return text.encode() in self._shown

    def close(self):
        self.process.kill()
        self.process.communicate()
        os.close(self._screen)


@pytest.fixture
def terminal(app, database_url):
    app.migrate()
    with ExitStack() as stack:

        def start(*arguments):
            started = Terminal([*arguments, "--database", database_url])
            stack.callback(started.close)
            return started

        yield start


def test_watch_follows_the_queue_until_ctrl_c(terminal, app):
    watch = terminal("status", "--watch", "--interval=0.05")
    wait_until(lambda: watch.shows("No jobs."))
    app.dispatch("send", queue="[red]mail")
    wait_until(lambda: watch.shows("[red]mail  1"))
    app.batch([{"handler": "send", "queue": "big"}] * 10_001)
    wait_until(lambda: watch.shows("10000+"))
    watch.process.send_signal(signal.SIGINT)
    wait_until(lambda: watch.shows("\x1b[?1049l"))  # the screen is given back
    assert watch.process.wait(60) == 130
    assert not watch.shows("Traceback")


def test_a_long_dispatch_shows_its_progress_and_can_be_abandoned(terminal, app):
    dispatch = terminal("dispatch", "send", "--from", "-")
    dispatch.process.stdin.write(b"{}\n" * 1200)
    dispatch.process.stdin.flush()
    wait_until(lambda: dispatch.shows("Reading") and dispatch.shows("1,200"))
    dispatch.process.send_signal(signal.SIGINT)
    wait_until(lambda: dispatch.shows("\x1b[?25h"))  # the cursor is given back
    assert dispatch.process.wait(60) == 130
    assert app.jobs() == []


def test_a_pipe_gets_no_progress_bar(cli):
    assert cli("purge").err == ""
