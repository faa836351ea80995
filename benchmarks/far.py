"""The far profile: a database that is 1 ms away and takes 2 ms more to sync. See `far.c`."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.servers import MySQL, Postgres, Server


@contextmanager
def built_library() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="queuety-far-") as folder:
        Path(folder).chmod(0o755)  # A server may run as another user.
        library, source = Path(folder) / "far.so", Path(__file__).with_suffix(".c")
        subprocess.run(["cc", "-shared", "-fPIC", "-O2", source, "-o", library, "-ldl"], check=True)
        library.chmod(0o755)
        yield library


class _Far(Server):
    def __init__(self, library: Path) -> None:
        super().__init__()
        self._library = library

    def _command(self, folder: Path) -> list[str]:
        return ["env", f"LD_PRELOAD={self._library}", "FAR_RTT=1", *super()._command(folder)]


class FarPostgres(_Far, Postgres):
    pass


class FarMySQL(_Far, MySQL):
    pass
