"""Starts the jobs that the supervisor assigns, and reports how each ended."""

from __future__ import annotations

import logging
import os
import threading
from collections.abc import Callable
from contextvars import Context, copy_context
from functools import partial
from inspect import isawaitable
from queue import SimpleQueue
from time import monotonic
from typing import TYPE_CHECKING

from queuety.errors import UnknownHandler
from queuety.jobs.attempts import HOOK_OWNER, Assignment, Ending, Outcome
from queuety.jobs.handlers import Handler
from queuety.worker import provisional
from queuety.worker.executor import callbacks, calling
from queuety.worker.executor.attempt import Attempt
from queuety.worker.executor.chunks import ChunkHandler, JobEnd, ends_of_chunk
from queuety.worker.executor.hooks import HookAttempt, HookHandler, KeptErrors
from queuety.worker.executor.interrupts import Interrupt, disarm, interrupt_for_this_thread
from queuety.worker.executor.job_contexts import JobContexts
from queuety.worker.executor.outcomes import outcome_of, plain_completion
from queuety.worker.executor.pipes import SupervisorPipes
from queuety.worker.executor.raised_holds import RaisedHolds
from queuety.worker.executor.runners import Runners
from queuety.worker.protocol import Answer, Ended, Ends, PlainCompletion, Ready, Stop

if TYPE_CHECKING:
    from queuety.core import Core
    from queuety.jobs.secrets import Secrets

logger = logging.getLogger("queuety.worker")


class _ThreadState(threading.local):
    keeps_slot = False  # when its job has reported, it does not give the slot to the main thread
    has_free_slot = False  # that has happened


class Executor:
    def __init__(self, core: Core, ends: Ends, concurrency: int) -> None:
        self._core = core
        self._pipes = SupervisorPipes(ends)
        self._concurrency = concurrency
        self._free_slots: SimpleQueue[None] = SimpleQueue()
        self._this_thread = _ThreadState()
        self._loaded: set[str] = set()  # handlers that a job's thread may start by itself
        self._running: dict[int, Attempt] = {}
        self._errors = KeptErrors()
        self._holds = RaisedHolds()
        self._contexts = JobContexts()
        self._runners = Runners(concurrency)
        self._pid = os.getpid()

    def run(self) -> None:
        """Work until the supervisor hangs up."""
        threading.Thread(target=self._listen, daemon=True).start()
        try:
            for hook in self._core.startup_hooks:
                self._contexts.set_up(partial(self._run_hook, hook))
            self._pipes.send(Ready())
            with interrupt_for_this_thread() as interrupt:
                self._serve(interrupt)
            self._run_shutdown_hooks()
        finally:
            self._runners.close()

    def _serve(self, interrupt: Interrupt) -> None:
        for _ in range(self._concurrency - 1):
            self._free_slots.put(None)
        in_place = self._concurrency == 1
        for assignment in self._pipes.assignments():
            self._start(assignment, interrupt, in_place=in_place)
            self._free_slots.get()  # before the next ticket, since taking that starts its job
        for _ in range(self._concurrency - 1):
            self._free_slots.get()

    def _start(self, assignment: Assignment, interrupt: Interrupt, *, in_place: bool) -> None:
        has_expired = assignment.start_by is not None and monotonic() >= assignment.start_by
        if has_expired or (assignment.requested_at and self._holds.forbid(assignment)):
            return self._report(Outcome(assignment.id, assignment.claim, Ending.HANDED_BACK))
        kind = HookAttempt if assignment.owner == HOOK_OWNER else Attempt
        attempt = self._running[assignment.id] = kind(self._core, self._pipes, assignment)
        try:
            handler = self._handler_of(assignment)
        except UnknownHandler:
            return self._report(Outcome(assignment.id, assignment.claim, Ending.UNKNOWN))
        except BaseException as error:  # importing its module failed
            return self._contexts.for_job().run(self._finish, attempt, None, error, interrupt)
        if handler.secrets and handler.secrets.missing_key(assignment.payload):
            return self._report(_left_for_key(assignment, handler.secrets))
        attempt.handler_name = handler.name
        if handler.takes_chunks and assignment.policy is None:
            handler = ChunkHandler(handler, assignment)
        elif assignment.members:
            unrun = Outcome(assignment.id, assignment.claim, Ending.HANDED_BACK, leaves_chunks=True)
            return self._report(unrun)
        context = self._contexts.for_job()
        run = self._run if assignment.policy is None else self._settle
        if handler.is_async and not (assignment.policy or callbacks.is_heard(attempt, "started")):
            self._runners.loop().start(self._run_async(attempt, handler), context)
        elif in_place:
            context.run(run, attempt, handler, interrupt)
        else:
            if self._core.registry.cached(assignment.handler):
                self._loaded.add(assignment.handler)
            first = partial(run, attempt, handler)
            self._runners.in_thread(Context(), partial(self._run_in_thread, context, first))
        return None

    def _run_in_thread(
        self, context: Context, first: Callable[[Interrupt], None], interrupt: Interrupt
    ) -> None:
        """A thread keeps its slot for as long as jobs are waiting, which spares two hand-overs."""
        here = self._this_thread
        here.keeps_slot = True
        try:
            context.run(first, interrupt)
            while here.has_free_slot and (assignment := self._pipes.take(self._is_loaded)):
                here.has_free_slot = False
                self._start(assignment, interrupt, in_place=True)
        finally:
            if here.has_free_slot:
                self._free_slots.put(None)
            here.keeps_slot = here.has_free_slot = False

    def _is_loaded(self, assignment: Assignment) -> bool:
        """Only the main thread imports, since a module may set a signal's handler."""
        return assignment.handler in self._loaded and assignment.owner != HOOK_OWNER

    def _handler_of(self, assignment: Assignment) -> Handler:
        registry = self._core.registry
        if assignment.owner == HOOK_OWNER:
            return self._load(partial(HookHandler, self._core, assignment, self._errors))
        name = assignment.handler
        return registry.cached(name) or self._load(partial(registry.resolve, name))

    def _load(self, load: Callable[[], Handler]) -> Handler:
        """What a module sets as it is imported holds for every job, however late the import."""
        self._loaded.clear()  # so that no job starts meanwhile
        return self._contexts.set_up(lambda shared: shared.run(load))

    def _run(self, attempt: Attempt, handler: Handler, interrupt: Interrupt) -> None:
        has_listeners = self._core.listeners.by_event
        if has_listeners and callbacks.is_heard(attempt, "started"):
            callbacks.announce_start(attempt, interrupt)
        if handler.is_async:
            self._runners.loop().start(self._run_async(attempt, handler), copy_context())
            return
        raised = calling.call(attempt, handler, interrupt, self._runners.loop)
        if raised is None and not has_listeners and (outcome := plain_completion(attempt)):
            self._report(outcome)
        else:
            self._finish(attempt, handler, raised, interrupt)

    def _settle(self, attempt: Attempt, handler: Handler, interrupt: Interrupt) -> None:
        try:
            try:
                attempt.interrupt = interrupt
                outcome = provisional.settle(attempt.assignment, handler)
            finally:
                disarm(attempt, interrupt)
        except BaseException as error:
            self._finish(attempt, None, error, interrupt)
        else:
            self._report(outcome)

    async def _run_async(self, attempt: Attempt, handler: Handler) -> None:
        self._finish(attempt, handler, await calling.acall(attempt, handler), None)

    def _finish(
        self,
        attempt: Attempt,
        handler: Handler | None,
        raised: BaseException | None,
        interrupt: Interrupt | None,  # None on the event loop, which no callback may block
    ) -> None:
        if isinstance(raised, SystemExit) and os.getpid() != self._pid:
            raise raised  # this is a child that the job forked, and it means it
        if attempt.assignment.members or type(handler) is ChunkHandler:
            ends = ends_of_chunk(attempt, handler, raised)
            outcome = ends[0].outcome
        else:
            outcome, error = outcome_of(attempt, handler, raised)
            if error is None and not self._core.listeners.by_event:
                return self._report(outcome)
            ends = [JobEnd(attempt.assignment, outcome, error)]
        self._holds.note_raised(outcome)
        for end in ends:
            if end.error is not None:
                end.outcome.has_failed_hook = bool(handler and handler.has_failed_hook)
        if not (heard := [end for end in ends if callbacks.are_due_after(attempt, end.outcome)]):
            self._report(outcome)
        elif interrupt:
            self._announce_and_report(attempt, outcome, heard, interrupt)
        else:
            rest = partial(self._announce_and_report, attempt, outcome, heard)
            self._runners.in_thread(copy_context(), rest)
        return None

    def _announce_and_report(
        self, attempt: Attempt, report: Outcome, ends: list[JobEnd], interrupt: Interrupt
    ) -> None:
        self._pipes.send(Ended(report.id, report))
        callbacks.announce_ends(attempt, interrupt, ends)
        for job, outcome, error in ends:
            hooks = outcome.has_failed_hook + job.has_catch
            if error is not None and hooks and (job.is_last or outcome.ending is Ending.GAVE_UP):
                self._errors.keep(job, error, hooks)
                outcome.keeps_error = True
        self._report(report)

    def _report(self, outcome: Outcome | PlainCompletion) -> None:
        self._running.pop(outcome.id, None)
        self._pipes.send(outcome)
        if type(outcome) is Outcome and (outcome.holds or outcome.members):
            self._holds.note_reported(outcome)
        if self._this_thread.keeps_slot:
            self._this_thread.has_free_slot = True
        else:
            self._free_slots.put(None)

    def _listen(self) -> None:
        self._pipes.listen(self._obey)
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
                self._contexts.set_up(partial(self._run_hook, hook))
            except Exception:
                logger.exception("A shutdown hook failed")

    def _run_hook(self, hook: Callable[[], object], context: Context) -> None:
        if isawaitable(result := context.run(hook)):
            self._runners.loop().run(result, context)


def _left_for_key(job: Assignment, secrets: Secrets) -> Outcome:
    """The other jobs of its chunk are handed back, unless they lack a key too."""
    key = secrets.missing_key(job.payload)
    members = tuple(_left_for_key(member, secrets) for member in job.members)
    ending = Ending.UNKNOWN if key else Ending.HANDED_BACK
    return Outcome(job.id, job.claim, ending, note=key, members=members)
