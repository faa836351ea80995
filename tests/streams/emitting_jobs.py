"""Jobs and steps that emit."""

import asyncio
import os

from harness.diary import note, wait_for_signal
from queuety import Defer, Job, Run, RunCancelled, current_job, durable, job


@job
def say(*items):
    for item in items:
        current_job().emit(item)


@job(max_attempts=3, backoff=0)
def count(upto: int, trouble: str = "") -> None:
    """Goes on from what it emitted before, and meets the trouble half way, once."""
    before = current_job().emitted()
    for number in range(len(before), upto):
        current_job().emit(number)
        if trouble and not before and number == upto // 2:
            if trouble == "crash":
                os._exit(1)
            raise Defer(0) if trouble == "defer" else RuntimeError(trouble)


@job
async def count_async(upto: int) -> int:
    for number in range(upto):
        current_job().emit(number)
        await asyncio.sleep(0.002)
    return len(await current_job().aemitted())


@job(max_attempts=3, backoff=0)
def pause_between(signal: str) -> None:
    attempt = current_job().attempt
    current_job().emit("before")
    note("paused")
    wait_for_signal(f"{signal}{attempt}")
    current_job().emit("after")
    note("resumed")


@job(max_attempts=1)
def fail_after(item):
    current_job().emit(item)
    raise RuntimeError("no good")


class Gathered(Job, chunk_size=2, chunk_wait=3600):
    @classmethod
    def handle_many(cls, jobs):
        current_job().emit(len(jobs))


def draft(state):
    current_job().emit("drafting")


def undo_draft(state):
    current_job().emit("undoing")


def shout(state, item):
    current_job().emit(item)


def win_or_linger(state, item):
    """The loser emits once more after it has been told to stop."""
    if item == "winner":
        return wait_for_signal("win")
    try:
        current_job().emit("trying")
        wait_for_signal("never")
    finally:
        note("stopping")
        wait_for_signal("go")
        current_job().emit("giving up")


def plain_step(text: str) -> None:
    current_job().emit(text)


@durable
async def review(run: Run) -> None:
    await run.step(say, "a", "b")
    try:
        await run.wait_for_signal("approve")
    except RunCancelled:
        await run.step(plain_step, "undone")
        raise
    await run.step(plain_step, "c")


@durable
async def failing(run: Run) -> None:
    await run.step(fail_after, "tried")


@durable
async def chorus(run: Run, voices: int, upto: int) -> None:
    await run.gather(*(run.step(count_async, upto) for _ in range(voices)))


@durable
async def emitting_itself(run: Run) -> None:
    current_job().emit("again and again")
