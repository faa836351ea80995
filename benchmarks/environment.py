"""The benchmark's own virtual environment, which keeps the peers out of the developer's."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

from benchmarks import ROOT

FOLDER = ROOT / ".venv-bench"
PYTHON = FOLDER / "bin" / "python"
REQUIREMENTS = ROOT / "benchmarks" / "requirements.txt"
INSTALLED_FROM = FOLDER / "installed-from.sha256"


def enter() -> None:
    """Return if this process runs in the environment. Otherwise build it and start again there."""
    if Path(sys.prefix).resolve() == FOLDER.resolve():
        return
    _install()
    os.execv(PYTHON, [str(PYTHON), "-m", "benchmarks", *sys.argv[1:]])


def _install() -> None:
    wanted = REQUIREMENTS.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    digest = hashlib.sha256(wanted).hexdigest()
    if INSTALLED_FROM.exists() and INSTALLED_FROM.read_text() == digest:
        return
    print(f"Installing Queuety and its peers in {FOLDER.name}", file=sys.stderr, flush=True)
    if not PYTHON.exists():
        venv.create(FOLDER, with_pip=True, symlinks=True)
    # Editable, so that each run measures the code as it is now.
    packages = ["-r", str(REQUIREMENTS), "-e", f"{ROOT}[postgres,mysql,dashboard]"]
    if subprocess.run([str(PYTHON), "-m", "pip", "install", "--quiet", *packages]).returncode:
        sys.exit("pip could not install the benchmark's requirements")
    INSTALLED_FROM.write_text(digest)
