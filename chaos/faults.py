"""The faults. Each is a generator that yields while it lasts, so that several can overlap."""

import random
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

import psutil

from chaos.cluster import STALE_TIMEOUT, Cluster, Node
from chaos.log import note
from harness.databases import connect
from harness.processes import family_of

Course = Iterator[None]
LONGEST = 2.5 * STALE_TIMEOUT  # long enough, about half the time, to be taken for dead


class Fault(NamedTuple):
    course: Callable[[Cluster, Node, random.Random], Course]
    strikes: str  # workers, producers or everyone
    weight: int
    needs: str = "anything"  # or a server, a standby or a file


@contextmanager
def noted(name: str, victim: int) -> Iterator[None]:
    note("fault", name, victim)
    yield
    note("healed", name, victim)


def signal_each(processes: list[psutil.Process], number: int) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def kill_executor(cluster: Cluster, node: Node, choices: random.Random) -> Course:
    while not (executors := family_of(node.process.pid)[1:]):
        yield
    signal_each([choices.choice(executors)], signal.SIGKILL)


def kill_leader(cluster: Cluster, node: Node, choices: random.Random) -> Course:
    """A supervisor's executors are left to notice by themselves."""
    node.process.kill()
    yield from _restart(node)


def terminate(cluster: Cluster, node: Node, choices: random.Random) -> Course:
    node.process.terminate()
    yield from _restart(node)


def freeze(cluster: Cluster, node: Node, choices: random.Random) -> Course:
    frozen = family_of(node.process.pid)[: choices.choice([1, None])]  # the supervisor, or all
    signal_each(frozen, signal.SIGSTOP)
    yield from _pause(choices.uniform(0.5, LONGEST))
    signal_each(frozen, signal.SIGCONT)


def cut(cluster: Cluster, node: Node, choices: random.Random) -> Course:
    assert node.proxy
    node.proxy.cut()
    yield


def cut_at_commit(cluster: Cluster, node: Node, choices: random.Random) -> Course:
    assert node.proxy
    sprung = node.proxy.cut_at_commit(delivered=choices.random() < 0.5)
    while node.is_running and not sprung.is_set():
        yield


def silence(cluster: Cluster, node: Node, choices: random.Random) -> Course:
    assert node.proxy
    node.proxy.silence()
    yield from _pause(choices.uniform(0.5, LONGEST))
    node.proxy.restore()


def restart_database(cluster: Cluster, node: Node, choices: random.Random) -> Course:
    assert cluster.server
    choices.choice([cluster.server.kill, cluster.server.stop])()
    yield from _pause(choices.uniform(0, 1))
    cluster.server.start()


def fail_over(cluster: Cluster, node: Node, choices: random.Random) -> Course:
    """The former primary comes back as the standby, so that this can happen again."""
    assert cluster.pair
    cluster.pair.primary.kill()
    yield from _pause(choices.uniform(0, 1))
    cluster.pair.promote()
    yield
    cluster.pair.attach_standby()


def hold_write_lock(cluster: Cluster, node: Node, choices: random.Random) -> Course:
    with closing(connect(cluster.url)) as stranger:
        with suppress(stranger.OperationalError):  # a frozen worker has it, to the same effect
            stranger.executescript("PRAGMA busy_timeout = 500; BEGIN IMMEDIATE")
        yield from _pause(choices.uniform(0.5, 1.5 * STALE_TIMEOUT))


FAULTS = {
    "SIGKILL an executor": Fault(kill_executor, "workers", 6),
    "SIGKILL a supervisor": Fault(kill_leader, "workers", 4),
    "SIGKILL a producer": Fault(kill_leader, "producers", 3),
    "SIGTERM a worker": Fault(terminate, "workers", 3),
    "SIGSTOP a worker": Fault(freeze, "workers", 3),
    "cut a worker": Fault(cut, "workers", 2, "a server"),
    "cut a producer": Fault(cut, "producers", 1, "a server"),
    "cut a worker at COMMIT": Fault(cut_at_commit, "workers", 4, "a server"),
    "cut a producer at COMMIT": Fault(cut_at_commit, "producers", 2, "a server"),
    "silence a worker": Fault(silence, "workers", 2, "a server"),
    "silence a producer": Fault(silence, "producers", 1, "a server"),
    "restart the database": Fault(restart_database, "everyone", 2, "a server"),
    "fail over to the standby": Fault(fail_over, "everyone", 3, "a standby"),
    "hold the write lock": Fault(hold_write_lock, "everyone", 1, "a file"),
}


def _restart(node: Node) -> Course:
    while node.is_running:
        yield
    node.start()


def _pause(seconds: float) -> Course:
    ends_at = time.monotonic() + seconds
    while time.monotonic() < ends_at:
        yield
