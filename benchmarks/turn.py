"""One contender's turn at one measure, in a process of its own.

That is how a turn gets its own copy of Queuety, or a slow disk, which its workers inherit.
"""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec

from benchmarks import ROOT
from benchmarks.contenders import registry
from benchmarks.measures.registry import MEASURES
from benchmarks.sources import Source
from benchmarks.stores import Store
from benchmarks.tally import BenchmarkError
from benchmarks.trial import Sample, Trial


class Turn(msgspec.Struct, frozen=True):
    measure: str
    contender: str
    store: Store
    repeats: int
    scale: float

    def take(self, source: Source) -> list[Sample]:
        environment = {**os.environ, "PYTHONPATH": str(source.path)}
        if self.store.preload:
            environment["LD_PRELOAD"] = self.store.preload
        with tempfile.NamedTemporaryFile(prefix="queuety-samples-") as output:
            command = [sys.executable, "-m", __name__, msgspec.json.encode(self), output.name]
            # In a session of its own it gets one signal, ours, and so can clean up undisturbed.
            process = subprocess.Popen(command, cwd=ROOT, env=environment, start_new_session=True)
            try:
                process.wait()
            finally:
                process.terminate()
                process.wait()
            if process.returncode:
                raise BenchmarkError(f"its process exited with status {process.returncode}")
            return msgspec.json.decode(output.read(), type=list[Sample])


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    turn = msgspec.json.decode(sys.argv[1], type=Turn)
    trial = Trial(registry.load(turn.contender), turn.store, turn.repeats, turn.scale)
    Path(sys.argv[2]).write_bytes(msgspec.json.encode(list(MEASURES[turn.measure].run(trial))))
