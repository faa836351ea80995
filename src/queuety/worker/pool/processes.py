"""An executor's process, with whatever its jobs have started."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Protocol

import msgspec
import psutil

from queuety.worker.options import WorkOptions
from queuety.worker.protocol import Boot, Ends

EXECUTOR_MODULE = "queuety.app.executor"
if TYPE_CHECKING:
    from queuety.core import Core


class Host(Protocol):
    """What an executor runs in."""

    def megabytes(self) -> float: ...

    def has_children(self) -> bool: ...

    def kill_children(self) -> None: ...

    def kill(self) -> None: ...

    def reap(self) -> str:
        """Kill what is left, wait for it, and say how it ended."""


class ExecutorProcess:
    """A fresh interpreter, since a SQLite connection must not cross a fork. It leads a group."""

    def __init__(
        self, core: Core, app_spec: str, options: WorkOptions, ends: Ends, *, imports: Sequence[str]
    ) -> None:
        far_lifeline, self._lifeline = os.pipe()
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", EXECUTOR_MODULE],
                stdin=subprocess.PIPE,
                pass_fds=[*ends, far_lifeline],
                process_group=0,
            )
        except OSError:
            os.close(self._lifeline)
            raise
        finally:
            for descriptor in (*ends, far_lifeline):
                os.close(descriptor)
        self._details = psutil.Process(self._process.pid)
        self._children: set[psutil.Process] = set()
        boot = Boot(
            ends=ends,
            lifeline=far_lifeline,
            path=[str(folder) for folder in sys.path],
            app=app_spec,
            imports=list(imports),
            roots=core.registry.roots,
            settings=core.settings,
            concurrency=options.concurrency,
            log_level=options.log_level,
            log_format=options.log_format,
        )
        assert self._process.stdin
        with suppress(BrokenPipeError), self._process.stdin as stdin:
            stdin.write(msgspec.json.encode(boot))

    def megabytes(self) -> float:
        with suppress(psutil.Error):
            return self._details.memory_info().rss / 2**20
        return 0

    def has_children(self) -> bool:
        # An orphan is known only by its group, and a child in a new session only by its parent.
        with suppress(psutil.Error):
            self._children.update(self._details.children(recursive=True))
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if pid != self._process.pid and os.getpgid(pid) == self._process.pid:
                    self._children.add(psutil.Process(pid))
        self._children = set(filter(_is_alive, self._children))
        return bool(self._children)

    def kill_children(self) -> None:
        for child in self._children:
            with suppress(psutil.Error):
                child.kill()

    def kill(self) -> None:
        self.has_children()
        self._kill_group()

    def reap(self) -> str:
        self._kill_group()  # first, while the unreaped leader keeps its group's id from reuse
        code = self._process.wait()
        os.close(self._lifeline)
        return f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"

    def _kill_group(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self.kill_children()


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
