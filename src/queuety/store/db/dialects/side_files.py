"""The files that we keep beside a SQLite database."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from pathlib import Path


def open_side_file(path: str | Path, flags: int, database: Path) -> int:
    """Open it, and give it the database's mode and owner, as SQLite does with its own files."""
    descriptor = os.open(path, flags | os.O_NOFOLLOW, 0o644)  # a new database's mode
    with suppress(OSError):  # there may be no database yet, or the file may be another user's
        wanted, found = database.stat(), os.fstat(descriptor)
        mode = wanted.st_mode & 0o666
        if stat.S_ISDIR(found.st_mode):  # whoever may read a folder may enter it
            mode |= (mode & 0o444) >> 2 | found.st_mode & stat.S_ISGID
        os.fchmod(descriptor, mode)
        os.fchown(descriptor, wanted.st_uid if os.geteuid() == 0 else -1, wanted.st_gid)
    return descriptor
