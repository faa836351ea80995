"""Jobs that note in the diary what they do, and that misbehave on request."""

import _imp
import asyncio
import importlib
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

from harness.diary import note, signalled, wait_for_signal
from queuety import Job, Queuety, current_job

SLEEP = ["sleep", "600"]
BALLAST = []


def note_start(name, **details):
    note("started", name=name, attempt=current_job().attempt, **details)


@dataclass
class Quick(Job):
    name: str = ""

    def handle(self):
        note("ran", name=self.name)
        return os.getpid()


@dataclass
class Nothing(Job):
    def handle(self):
        pass


class Mourned:
    def failed(self, error):
        note("failed", name=self.name, type=type(error).__name__, message=str(error))


@dataclass
class Held(Mourned, Job):
    """Runs until the test signals its name."""

    name: str

    def handle(self):
        note_start(self.name)
        try:
            wait_for_signal(self.name)
        except BaseException as error:
            note("stopped", name=self.name, type=type(error).__name__)
            raise
        note("finished", name=self.name)
        return os.getpid()


@dataclass
class AsyncHeld(Mourned, Job):
    name: str

    async def handle(self):
        note_start(self.name)
        try:
            while not signalled(self.name):
                await asyncio.sleep(0.01)
        except BaseException as error:
            note("stopped", name=self.name, type=type(error).__name__)
            raise
        note("finished", name=self.name)
        return os.getpid()


@dataclass
class Misbehave(Mourned, Job):
    """Calls the function of that name, below."""

    name: str

    def handle(self):
        note_start(self.name)
        return globals()[self.name]()


@dataclass
class AsyncMisbehave(Mourned, Job):
    name: str

    async def handle(self):
        note_start(self.name)
        return await globals()[self.name]()


@dataclass
class Unbuildable(Job):
    """Its constructor calls the function of that name. Only a dispatch by name can write one."""

    name: str

    def __post_init__(self):
        note("building", name=self.name)
        globals()[self.name]()

    def handle(self):
        pass


def read_a_silent_socket():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.recv(1)


def sit_in_c_code():
    sum(range(10**12))


def swallow_everything():
    while True:
        with suppress(BaseException):
            time.sleep(600)


def swallow_once_and_return():
    with suppress(BaseException):
        time.sleep(600)
    return "done"


def import_at_the_deadline():
    """Waits for the interpreter's import lock, and gets it only after its stop has come."""
    importlib.import_module("ctypes")  # or the executor would wait for the lock too
    attempt, is_held = current_job(), threading.Event()

    def hold_the_lock():
        _imp.acquire_lock()
        is_held.set()
        while not attempt.stop:
            time.sleep(0.01)
        _imp.release_lock()

    threading.Thread(target=hold_the_lock).start()
    is_held.wait()
    importlib.import_module("colorsys")
    wait_for_signal("never sent")


def import_in_another_thread():
    thread = threading.Thread(target=importlib.import_module, args=["graphlib"])
    thread.start()
    thread.join()


def wait_for_a_subprocess():
    child = subprocess.Popen(SLEEP)
    note("child", child=child.pid)
    child.wait()


def wait_for_a_new_session():
    child = subprocess.Popen(SLEEP, start_new_session=True)
    note("child", child=child.pid)
    child.wait()


def leave_a_subprocess_and_sit_in_c_code():
    note("child", child=subprocess.Popen(SLEEP).pid)
    sit_in_c_code()


def call_exit():
    sys.exit(0)


def raise_keyboard_interrupt():
    raise KeyboardInterrupt


def raise_cancelled_error():
    raise asyncio.CancelledError


def kill_own_process():
    os.kill(os.getpid(), signal.SIGKILL)


def exit_at_once():
    os._exit(0)


def pause_own_queue():
    with Queuety() as app:
        app.pause("default")


def exit_in_company():
    wait_for_signal("go")
    os._exit(1)


def outlast_the_first_attempt():
    if current_job().attempt == 1:
        wait_for_signal("never sent")
    time.sleep(0.1)
    note("finished")


async def sleep_for_ever():
    await asyncio.sleep(600)


async def swallow_cancellation():
    while True:
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(600)


async def block_the_loop():
    time.sleep(600)


async def wait_for_a_thread():
    await asyncio.to_thread(time.sleep, 600)


async def await_a_subprocess():
    child = await asyncio.create_subprocess_exec(*SLEEP)
    note("child", child=child.pid)
    try:
        await child.wait()
    finally:
        note("stopped")


async def exit_from_a_task():
    await asyncio.create_task(exit_from_the_job())


async def exit_from_the_job():
    sys.exit(0)


async def cancel_own_task():
    asyncio.current_task().cancel()
    await asyncio.sleep(600)


def grow():
    BALLAST.append(b"x" * 200 * 2**20)


def chatter():
    logging.getLogger("shop").info("two\nlines")
    print("printed")


def wait_for_a_signal():
    wait_for_signal("go")


def break_down():
    raise ValueError("no such customer")


def log_awkwardly():
    extra = {"order": 7, "ratio": float("nan"), "by": {(1, 2): 3}, "level": "gold"}
    logging.getLogger("shop").warning("looking \x1b[2J", extra=extra)
    raise ValueError("no such order \x1b[2J")


def wait_for_own_pool():
    ThreadPoolExecutor(1).submit(time.sleep, 600).result()


async def await_own_pool():
    await asyncio.get_running_loop().run_in_executor(ThreadPoolExecutor(1), time.sleep, 600)
