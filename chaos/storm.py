"""One run: work and faults until there has been enough of both, then calm until all is done."""

import random
import time
from collections.abc import Callable, Iterator

import psutil

from chaos import faults, log
from chaos.cluster import Cluster, Node
from chaos.evidence import EVERYONE
from chaos.gathering import leftover_rows

SECONDS_BETWEEN_FAULTS = 0.8
# Little work would get done if a node were not spared as it starts, and a worker after each fault.
START_UP_SECONDS = 2
WORK_SECONDS = 1  # from its first job
IDLE_SECONDS = 6  # if it starts none
STALL_SECONDS = 120
WORKERS = (["--workers", "2"], ["--workers", "2"], ["--concurrency", "4"], [])
PRODUCERS = 2


class Storm:
    def __init__(self, cluster: Cluster, seed: int, job_count: int, fault_count: int) -> None:
        self._cluster = cluster
        self._choices = random.Random(seed)
        self._jobs_left = job_count
        self._faults_left = fault_count
        self._courses: dict[object, faults.Course] = {}  # by what each keeps busy
        self._spared_until: dict[int, float] = {}  # by a worker's process id
        self._reader = log.Reader(cluster.log)
        self._faults = {n: f for n, f in faults.FAULTS.items() if f.needs in cluster.offers}
        rate = 1.3 * job_count / (max(fault_count, 1) * SECONDS_BETWEEN_FAULTS) / PRODUCERS
        for flags in WORKERS:
            cluster.add_worker(*flags)
        for _ in range(PRODUCERS):
            cluster.add_producer(self._choices.randrange(2**32), rate)

    def rage(self) -> None:
        while self._jobs_left > 0 or self._faults_left > 0:
            self._step()
        while self._courses:
            self._pass_time(0.1)
        for producer in self._cluster.producers:
            producer.kill()

    def _step(self) -> None:
        self._strike()
        self._pass_time(SECONDS_BETWEEN_FAULTS * self._choices.uniform(0, 2))

    def _strike(self) -> None:
        weights = [fault.weight for fault in self._faults.values()]
        [name] = self._choices.choices(list(self._faults), weights)
        fault, draw = self._faults[name], random.Random(self._choices.random())
        is_general = fault.strikes == "everyone"
        nodes = self._cluster.producers if fault.strikes == "producers" else self._cluster.workers
        while not (targets := [None] if is_general else list(filter(self._may_strike, nodes))) or (
            (target := draw.choice(targets)) in self._courses
        ):
            self._pass_time(0.05)
        self._begin(name, target, draw)

    def _may_strike(self, node: Node) -> bool:
        return has_started(node) and time.time() >= self._spared_until.get(node.process.pid, 0)

    def _begin(self, name: str, target: Node | None, draw: random.Random) -> None:
        victim = target.process.pid if target else EVERYONE
        course = self._faults[name].course(self._cluster, target or self._cluster.workers[0], draw)
        self._courses[target] = _noted(name, victim, course)
        self._faults_left -= 1

    def _pass_time(self, seconds: float) -> None:
        ends_at = time.monotonic() + seconds
        while True:
            for target, course in list(self._courses.items()):
                if next(course, "over") == "over":
                    del self._courses[target]
                    if target in self._cluster.workers:
                        self._spared_until[target.process.pid] = time.time() + IDLE_SECONDS
            for node in {*self._cluster.workers, *self._cluster.producers} - set(self._courses):
                if not node.is_running:
                    raise RuntimeError(f"a process ended with no fault: see {node.output}")
            if time.monotonic() >= ends_at:
                break
            time.sleep(0.02)
        self._read_log()

    def _read_log(self) -> None:
        for entry in self._reader.new_entries():
            if entry.event == "ack":
                self._jobs_left -= int(entry.detail)
            elif entry.event == "start" and (until := self._spared_until.get(entry.parent)):
                self._spared_until[entry.parent] = min(until, entry.at + WORK_SECONDS)


def calm(cluster: Cluster) -> None:
    """Let the workers finish and stop them. Whatever is left over is for the checker to name."""
    _count_down(lambda: sum(leftover_rows(cluster.url).values()), STALL_SECONDS)
    for worker in cluster.workers:
        worker.process.terminate()
    _count_down(lambda: len(cluster.leftover_processes()), 30)


def _count_down(count: Callable[[], int], patience: float) -> None:
    """Wait for zero while the count keeps falling, since a busy machine builds a long backlog."""
    lowest, fell_at = count(), time.monotonic()
    while lowest and time.monotonic() - fell_at < patience:
        time.sleep(0.3)
        if (left := count()) < lowest:
            lowest, fell_at = left, time.monotonic()


def has_started(node: Node) -> bool:
    return node.is_running and (
        time.time() - psutil.Process(node.process.pid).create_time() > START_UP_SECONDS
    )


def _noted(name: str, victim: int, course: faults.Course) -> Iterator[None]:
    with faults.noted(name, victim):
        yield from course
