"""Wake-ups for SQLite: each worker keeps a named pipe in a folder beside the database."""

from __future__ import annotations

import errno
import os
import secrets
import select
from contextlib import suppress
from pathlib import Path

from queuety.store.db.dialects.side_files import open_side_file


class WakePipe:
    def __init__(self, folder: str, database: Path) -> None:
        Path(folder).mkdir(exist_ok=True)
        os.close(open_side_file(folder, os.O_RDONLY, database))
        self._path = Path(folder, secrets.token_hex(8))
        # It gets its name once it has a reader, or a writer would clear it away as abandoned.
        unannounced = self._path.with_suffix(".new")
        os.mkfifo(unannounced)
        self._pipe = open_side_file(unannounced, os.O_RDWR | os.O_NONBLOCK, database)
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


def wake_workers(folder: str, queue: str) -> None:
    with suppress(OSError), os.scandir(folder) as pipes:
        for pipe in pipes:
            if not pipe.name.endswith(".new"):
                with suppress(OSError):  # a full pipe has been written to enough
                    _wake_one(pipe.path, queue)


def _wake_one(path: str, queue: str) -> None:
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
