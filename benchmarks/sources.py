"""Which Queuety is measured: the working tree's, or that of another commit."""

import compileall
import subprocess
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks import ROOT

FIRST_RELEASE_COMMIT = "40c18bb"  # 0.1.0


@dataclass(frozen=True)
class Source:
    path: Path  # the folder that holds the package
    version: str


def working_tree() -> Source:
    compileall.compile_dir(ROOT / "src", quiet=1)  # Or the first turn would pay for it.
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    return Source(ROOT / "src", project["version"])


@contextmanager
def checked_out(commit: str) -> Iterator[Source]:
    with tempfile.TemporaryDirectory(prefix="queuety-baseline-") as folder:
        archive = _git("archive", "--end-of-options", commit, "src")
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        compileall.compile_dir(folder, quiet=1)
        yield Source(Path(folder) / "src", commit)


def _git(*arguments: str) -> bytes:
    return subprocess.check_output(["git", *arguments], cwd=ROOT)
