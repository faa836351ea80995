"""Starts the jobs that the supervisor assigns, and reports how each ended."""

from __future__ import annotations

import logging
import os
import threading
from collections.abc import Callable
from functools import cached_property
from inspect import iscoroutine
from queue import SimpleQueue
from typing import TYPE_CHECKING

from queuety.errors import UnknownHandler
from queuety.events import JobEvent
from queuety.jobs.attempts import HOOK_OWNER, Assignment, Ending, Outcome
from queuety.jobs.handlers import Handler
from queuety.worker.executor import calling
from queuety.worker.executor.attempt import Attempt
from queuety.worker.executor.hooks import HookAttempt, HookHandler, KeptErrors
from queuety.worker.executor.interrupts import Interrupt, ThreadInterrupt, interrupt_for_this_thread
from queuety.worker.executor.line import Line
from queuety.worker.executor.verdict import judge
from queuety.worker.messages import Answer, Ends, Ready, Stop

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

    from queuety.core import Core
    from queuety.worker.executor.event_loop import EventLoop

logger = logging.getLogger("queuety.worker")


class Executor:
    def __init__(self, core: Core, ends: Ends, concurrency: int) -> None:
        self._core = core
        self._line = Line(ends)
        self._concurrency = concurrency
        self._free_slots: SimpleQueue[None] = SimpleQueue()
        self._running: dict[int, Attempt] = {}
        self._errors = KeptErrors()
        self._pid = os.getpid()

    def run(self) -> None:
        """Work until the supervisor hangs up."""
        threading.Thread(target=self._listen, daemon=True).start()
        try:
            for hook in self._core.startup_hooks:
                self._run_hook(hook)
            self._line.send(Ready())
            with interrupt_for_this_thread() as interrupt:
                self._serve(interrupt)
            self._run_shutdown_hooks()
        finally:
            if "_threads" in vars(self):
                self._threads.shutdown()
            if "_loop" in vars(self):
                self._loop.close()

    def _serve(self, interrupt: Interrupt) -> None:
        for _ in range(self._concurrency - 1):
            self._free_slots.put(None)
        for assignment in self._line.assignments():
            self._start(assignment, interrupt)
            self._free_slots.get()  # before the next ticket, since taking that starts its job
        for _ in range(self._concurrency - 1):
            self._free_slots.get()

    def _start(self, assignment: Assignment, interrupt: Interrupt) -> None:
        kind = HookAttempt if assignment.owner == HOOK_OWNER else Attempt
        attempt = self._running[assignment.id] = kind(self._core, self._line, assignment)
        try:
            handler = self._handler_of(assignment)
        except UnknownHandler:
            return self._report(Outcome(assignment.id, assignment.claim, Ending.UNKNOWN))
        except BaseException as error:  # importing its module failed
            return self._finish(attempt, None, error)
        attempt.handler_name = handler.name
        if self._core.listeners.by_event:
            self._announce("started", assignment)
        if handler.is_async:
            self._loop.start(self._run_async(attempt, handler))
        elif self._concurrency == 1:
            self._finish(attempt, handler, calling.call(attempt, handler, interrupt))
        else:
            self._threads.submit(self._run_in_thread, attempt, handler)
        return None

    def _handler_of(self, assignment: Assignment) -> Handler:
        if assignment.owner == HOOK_OWNER:
            return HookHandler(self._core, assignment, self._errors)
        registry = self._core.registry
        return registry.cached(assignment.handler) or registry.resolve(assignment.handler)

    def _run_in_thread(self, attempt: Attempt, handler: Handler) -> None:
        self._finish(attempt, handler, calling.call(attempt, handler, ThreadInterrupt()))

    async def _run_async(self, attempt: Attempt, handler: Handler) -> None:
        self._finish(attempt, handler, await calling.acall(attempt, handler))

    def _finish(
        self, attempt: Attempt, handler: Handler | None, raised: BaseException | None
    ) -> None:
        if isinstance(raised, SystemExit) and os.getpid() != self._pid:
            raise raised  # this is a child that the job forked, and it means it
        outcome, error = judge(attempt, raised)
        if error is not None:
            outcome.has_failed_hook = bool(handler and handler.has_failed_hook)
            self._note_failure(attempt.assignment, outcome, error)
        elif self._core.listeners.by_event and outcome.ending <= Ending.SKIPPED:
            self._announce("completed", attempt.assignment, outcome.seconds)
        self._report(outcome)

    def _note_failure(self, assignment: Assignment, outcome: Outcome, error: BaseException) -> None:
        if outcome.ending is Ending.INTERRUPTED:
            return  # no fault of the job's, and the record will say who stopped it
        is_buried = assignment.is_last or outcome.ending is Ending.GAVE_UP
        if is_buried and (hooks := outcome.has_failed_hook + assignment.has_catch):
            self._errors.keep(assignment, error, hooks)
            outcome.keeps_error = True
        logger.error("%s failed", assignment.describe(), exc_info=error, extra=assignment.tags())
        self._announce("failed", assignment, outcome.seconds, error)

    def _report(self, outcome: Outcome) -> None:
        self._running.pop(outcome.id, None)
        self._line.send(outcome)
        self._free_slots.put(None)

    def _announce(
        self,
        event: str,
        job: Assignment,
        seconds: float | None = None,
        error: BaseException | None = None,
    ) -> None:
        if job.owner != HOOK_OWNER:
            self._core.listeners.emit(
                JobEvent(event, job.id, job.handler, job.queue, job.attempt, seconds, error)
            )

    def _listen(self) -> None:
        self._line.listen(self._obey)
        for attempt in list(self._running.values()):  # only a failed supervisor leaves any
            attempt.abandon()

    def _obey(self, command: Stop | Answer) -> None:
        if attempt := self._running.get(command.id):
            if isinstance(command, Stop):
                attempt.halt(command.reason)
            else:
                attempt.hear_answer(command.granted)

    def _run_shutdown_hooks(self) -> None:
        for hook in self._core.shutdown_hooks:
            try:
                self._run_hook(hook)
            except Exception:
                logger.exception("A shutdown hook failed")

    def _run_hook(self, hook: Callable[[], object]) -> None:
        if iscoroutine(result := hook()):
            self._loop.run(result)

    @cached_property
    def _loop(self) -> EventLoop:
        from queuety.worker.executor.event_loop import EventLoop

        return EventLoop(self._concurrency)

    @cached_property
    def _threads(self) -> ThreadPoolExecutor:
        from concurrent.futures import ThreadPoolExecutor

        return ThreadPoolExecutor(self._concurrency, "queuety-job")
