"""Ending a process that we started, together with everything it started."""

import time
from contextlib import suppress

import psutil


def family_of(pid: int) -> list[psutil.Process]:
    """The process and its descendants, or nothing if it has gone."""
    try:
        parent = psutil.Process(pid)
        return [parent, *parent.children(recursive=True)]
    except psutil.NoSuchProcess:
        return []


def kill_family(pid: int) -> None:
    """SIGKILL the process and its descendants. The caller still has to reap its own child."""
    # Frozen first, so that it cannot fork a child that the list would miss.
    with suppress(psutil.NoSuchProcess):
        psutil.Process(pid).suspend()
    kill_all(family_of(pid))


def kill_all(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    while any(map(is_alive, processes)):
        time.sleep(0.01)


def is_gone(pid: int) -> bool:
    try:
        return not is_alive(psutil.Process(pid))
    except psutil.NoSuchProcess:
        return True


def is_alive(process: psutil.Process) -> bool:
    # Not psutil.wait_procs: in a container whose init reaps nobody, orphans stay zombies for good.
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
