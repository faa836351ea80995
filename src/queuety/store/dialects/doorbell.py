"""Wake-ups for SQLite: each worker keeps a named pipe in a folder beside the database."""

from __future__ import annotations

import errno
import os
import secrets
import select
from contextlib import suppress
from pathlib import Path


class Doorbell:
    def __init__(self, folder: str) -> None:
        Path(folder).mkdir(exist_ok=True)
        self._path = Path(folder, secrets.token_hex(8))
        # It gets its name once it has a reader, or a ringer would clear it away as abandoned.
        unannounced = self._path.with_suffix(".new")
        os.mkfifo(unannounced)
        self._pipe = os.open(unannounced, os.O_RDWR | os.O_NONBLOCK)
        unannounced.rename(self._path)
        self._poll = select.poll()
        self._poll.register(self._pipe, select.POLLIN)

    def wait(self, timeout: float) -> set[str]:
        if not self._poll.poll(timeout * 1000):
            return set()
        return set(os.read(self._pipe, 65536).decode(errors="replace").splitlines())

    def close(self) -> None:
        self._path.unlink(missing_ok=True)
        os.close(self._pipe)


def ring(folder: str, queue: str) -> None:
    with suppress(OSError), os.scandir(folder) as bells:
        for bell in bells:
            if not bell.name.endswith(".new"):
                with suppress(OSError):  # a full pipe has been rung enough
                    _ring_one(bell.path, queue)


def _ring_one(path: str, queue: str) -> None:
    try:
        pipe = os.open(path, os.O_WRONLY | os.O_NONBLOCK)
    except OSError as error:
        if error.errno == errno.ENXIO:  # no reader: its worker was killed
            Path(path).unlink()
        return
    try:
        os.write(pipe, f"{queue}\n".encode())
    finally:
        os.close(pipe)
