import subprocess
import sys
from collections.abc import Iterator

from benchmarks import ROOT
from benchmarks.contenders.base import Contender
from benchmarks.trial import MILLISECONDS, Sample, Trial

SCRIPT = "import time; start = time.perf_counter(); import {}; print(time.perf_counter() - start)"


def import_time(trial: Trial[Contender]) -> Iterator[Sample]:
    command = [sys.executable, "-c", SCRIPT.format(trial.contender.name)]
    subprocess.check_output(command, cwd=ROOT)  # Leaves the bytecode compiled and cached.
    for _ in range(trial.repeats):
        seconds = float(subprocess.check_output(command, cwd=ROOT))
        yield Sample("import", 1000 * seconds, MILLISECONDS)
