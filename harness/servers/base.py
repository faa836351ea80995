"""The life cycle that every throwaway server shares."""

import atexit
import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

from harness.processes import kill_family

HOST = "127.0.0.1"
START_SECONDS = 90
STOP_SECONDS = 30

# Servers are often installed where an ordinary user's PATH does not reach.
SYSTEM_FOLDERS = ("/usr/local/sbin", "/usr/sbin")


class ServerError(RuntimeError):
    """A server is not installed, or would not start."""


class Server(ABC):
    """A server with a port and a data folder of its own.

    Both last through `stop`, `kill` and `restart`. `close`, or leaving `with`, deletes the data.
    """

    refuses_root: ClassVar[bool] = False
    stop_signal: ClassVar[signal.Signals] = signal.SIGTERM

    def __init__(self, *, durable: bool = True) -> None:
        self.durable = durable
        self.port = _free_port()
        self._folder: Path | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._owner_pid = os.getpid()

    @classmethod
    def available(cls) -> bool:
        return cls._find_binary() is not None

    @property
    @abstractmethod
    def url(self) -> str: ...

    @cached_property
    def version(self) -> str:
        """Such as `15.4`, `8.4.2` or `10.11.6-MariaDB`."""
        banner = subprocess.check_output([self._binary, "--version"], text=True)
        # The banner may begin with the binary's path, and that may hold a number too.
        match = re.search(r"[ =](\d+(?:\.\d+)+(?:-MariaDB)?)", banner)
        return match[1] if match else banner.strip()

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def pid(self) -> int:
        assert self._process is not None
        return self._process.pid

    @property
    def log(self) -> str:
        return self._log.read_text(errors="replace")

    def start(self) -> None:
        """Return once the server answers."""
        if self.running:
            return
        if self._folder is None:
            self._folder = self._make_folder()
            atexit.register(self.close)
            self._initialise(self._folder)
        self._process = self._spawn(self._command(self._folder))
        self._wait_until_ready()

    def stop(self) -> None:
        """Shut down cleanly, dropping any clients."""
        if self._process is not None:
            self._process.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(STOP_SECONDS)
        self.kill()

    def kill(self) -> None:
        """Crash: no process of the server gets to flush anything or say goodbye."""
        if self._process is not None and self.running:
            kill_family(self._process.pid)
            self._process.wait()

    def restart(self) -> None:
        self.stop()
        self.start()

    def close(self) -> None:
        # A forked child inherits the exit hook, but the server is still its parent's.
        if self._folder is None or os.getpid() != self._owner_pid:
            return
        try:
            self._discard()
        finally:
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder = self._process = None
            atexit.unregister(self.close)

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    @classmethod
    @abstractmethod
    def _find_binary(cls) -> Path | None: ...

    @abstractmethod
    def _initialise(self, folder: Path) -> None:
        """Fill the new folder with whatever the first start needs."""

    @abstractmethod
    def _command(self, folder: Path) -> list[str]:
        """The command that runs the server in the foreground."""

    @abstractmethod
    def _answers(self) -> bool: ...

    def _discard(self) -> None:
        """End the server the quickest way, since its data is about to be deleted."""
        self.kill()

    @cached_property
    def _binary(self) -> Path:
        binary = self._find_binary()
        if binary is None:
            raise ServerError(f"{type(self).__name__} is not installed, or is not on PATH")
        return binary

    @property
    def _account(self) -> pwd.struct_passwd | None:
        """Who to run as, if not ourselves."""
        return pwd.getpwnam("nobody") if self.refuses_root and os.geteuid() == 0 else None

    @property
    def _log(self) -> Path:
        assert self._folder is not None
        return self._folder / "server.log"

    def _make_folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(prefix=f"queuety-{type(self).__name__.lower()}-"))
        self._hand_over(folder)
        return folder

    def _hand_over(self, path: Path) -> None:
        if account := self._account:
            os.chown(path, account.pw_uid, account.pw_gid)

    def _spawn(self, command: list[str]) -> subprocess.Popen[bytes]:
        account = self._account
        with self._log.open("ab") as log:
            return subprocess.Popen(
                command,
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                user=account.pw_uid if account else None,
                group=account.pw_gid if account else None,
                extra_groups=[] if account else None,
            )

    def _run(self, command: list[str]) -> None:
        """Run a set-up command to its end."""
        process = self._spawn(command)
        try:
            if process.wait() != 0:
                raise self._failure("could not be set up")
        finally:
            if process.poll() is None:
                kill_family(process.pid)
                process.wait()

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self.running and time.monotonic() < deadline:
            if self._answers():
                return
            time.sleep(0.05)
        self.kill()
        raise self._failure("did not start")

    def _failure(self, what: str) -> ServerError:
        return ServerError(f"{type(self).__name__} {what}. Its log ends:\n{self.log[-2000:]}")


def find_program(*names: str, also_in: tuple[str, ...] = SYSTEM_FOLDERS) -> Path | None:
    """The program of any of these names that comes first on PATH."""
    for folder in (*os.get_exec_path(), *also_in):
        for name in names:
            if found := shutil.which(name, path=folder):
                return Path(found).absolute()
    return None


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as placeholder:
        return int(placeholder.getsockname()[1])
