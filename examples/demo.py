"""Index the words in a folder with two worker processes, through a retry, a timeout and a chain."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from indexing import IndexFile, RankWords, TotalWords

from queuety import JobRecord, Queuety

HERE = Path(__file__).resolve().parent

Wait = Callable[[Callable[[], object]], None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=HERE.parent / "src")
    folder = parser.parse_args().folder.resolve()
    if not folder.is_dir():
        sys.exit(f"{folder} is not a folder")
    with tempfile.TemporaryDirectory(prefix="queuety-demo-") as name:
        scratch = Path(name)
        with Queuety(scratch / "queue.db") as app, running_worker(scratch) as wait_until:
            index_folder(app, folder, scratch, wait_until)
            show_retry(app, scratch, wait_until)
            show_timeout(app, scratch, wait_until)
            show_chain(app, scratch, wait_until)
            counts = ", ".join(f"{n:,} {status}" for status, n in app.stats().items() if n)
    print(f"\nDone: {counts}. The jobs are in {HERE / 'indexing.py'}")


def index_folder(app: Queuety, folder: Path, scratch: Path, wait_until: Wait) -> None:
    ids = app.batch(IndexFile(path, scratch / "index.db") for path in files_in(folder))
    print(f"Indexing {folder}, one job for each file ({len(ids):,})")
    wait_until(lambda: is_idle(app))
    print(f"  {app.stats()['completed']:,} completed")
    for job in app.jobs(status="buried", limit=5):
        print_story(job)


def show_retry(app: Queuety, scratch: Path, wait_until: Wait) -> None:
    print("\nA retry: a file that turns up only after its job has failed")
    late = scratch / "late.txt"
    job = app.dispatch(IndexFile(late, scratch / "index.db"), max_attempts=10)
    wait_until(lambda: app.job(job).errors)
    late.touch()
    wait_until(lambda: is_idle(app))
    print_story(app.job(job))


def show_timeout(app: Queuety, scratch: Path, wait_until: Wait) -> None:
    print("\nA timeout: a pipe that nobody writes to, so reading it would block for ever")
    os.mkfifo(pipe := scratch / "silent")
    job = app.dispatch(IndexFile(pipe, scratch / "index.db"), timeout=1, max_attempts=1)
    wait_until(lambda: is_idle(app))
    print_story(app.job(job))


def show_chain(app: Queuety, scratch: Path, wait_until: Wait) -> None:
    print("\nA chain: total the words, and only then rank them")
    app.chain([TotalWords(scratch / "index.db"), RankWords(scratch / "index.db")]).dispatch()
    wait_until(lambda: is_idle(app))
    for job in reversed(app.jobs(limit=2)):
        print(f"  {job.handler}: {job.result}")


def print_story(job: JobRecord) -> None:
    for error in job.errors:
        print(f"  job {job.id}, attempt {error.attempt}: {error.type}: {error.message}")
    print(f"  job {job.id} is {job.status}")


def is_idle(app: Queuety) -> bool:
    counts = app.stats()
    return not counts["pending"] + counts["processing"]


def files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = filter(is_wanted, folders)
        paths = (Path(parent, name) for name in filter(is_wanted, names))
        yield from filter(os.path.isfile, paths)


def is_wanted(name: str) -> bool:
    return name.isprintable() and not name.startswith((".", "__pycache__"))


@contextmanager
def running_worker(scratch: Path) -> Iterator[Wait]:
    """Runs `queuety work`, and gives a way to wait for as long as that is alive."""
    flags = ["--app", "indexing", "--database", str(scratch / "queue.db"), "--workers", "2"]
    log = scratch / "worker.log"
    with log.open("w") as output:
        command = [sys.executable, "-m", "queuety", "work", *flags]
        worker = subprocess.Popen(command, cwd=HERE, stdout=output, stderr=output)

    def wait_until(condition: Callable[[], object]) -> None:
        while not condition():
            if worker.poll() is not None:
                sys.exit(f"The worker has stopped:\n{log.read_text()}")
            time.sleep(0.02)

    try:
        yield wait_until
    finally:
        worker.terminate()
        worker.wait()


if __name__ == "__main__":
    main()
