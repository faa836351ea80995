"""One function's progress through its run's history."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import TYPE_CHECKING, Any
from uuid import UUID

from msgspec import Raw

from queuety.errors import PayloadError, StepFailed
from queuety.jobs.attempts import Failure
from queuety.serialization import MissingKey, is_encrypted
from queuety.serialization.encryption import NoKeys
from queuety.support import redaction
from queuety.workflows.durable import history
from queuety.workflows.durable.definition import Definition
from queuety.workflows.durable.history import Called, CallKind, Entry
from queuety.workflows.durable.replay.calls import Call, Calls
from queuety.workflows.durable.replay.tasks import ForeignAwait, Result, Tasks
from queuety.workflows.durable.run import Run
from queuety.workflows.durable.turns import Report, Turn, Verdict

if TYPE_CHECKING:
    from queuety.core import Core

logger = logging.getLogger("queuety.worker")


class Divergence(Exception):
    """The code no longer does what the history says that it did."""

    def __init__(self, recorded: Called, how: str) -> None:
        super().__init__(f"step {recorded.position} was recorded as {recorded}, and {how}")
        self.recorded = recorded


class Overrun(Exception):
    """The function of a cancelled run returned before it came to the cancellation."""

    def __init__(self, unheard: range) -> None:
        self.unheard = unheard  # the entries from the one that let it return, to the cancellation


class Replay:
    def __init__(self, core: Core, definition: Definition, turn: Turn, arguments: str) -> None:
        self.definition = definition
        self.run_id = turn.workflow
        self.version = turn.version
        self.now = 0.0
        self.has_shown_id = False
        self.length = 0  # how many entries it has been given
        self.size = len(arguments)  # with their bytes, which stand in for the memory that it holds
        self.calls = Calls(core, turn.step_options)
        self.tasks = Tasks(self._start, self._drop)
        self._keyring = core.registry.keyring
        self._secrets: set[str] = set()  # any later turn may quote them
        self._arguments = self._decrypted(arguments)
        self._max_bytes = core.settings.max_payload_bytes
        self._seed = ""
        self._uuids = 0
        self._next_position = 0
        self._number = 0  # of the entry that it is acting on
        # These are by position.
        self._open: dict[int, Call] = {}  # awaited
        self._unrecorded: dict[int, Call] = {}  # made, and not in the history yet
        self._expected: dict[int, Called] = {}  # in the history, and not made yet
        self._dropped: dict[int, Call] = {}  # no longer awaited, which the history does not say yet
        self._raised: dict[int, tuple[StepFailed, Called, int]] = {}  # with its entry's number
        self._withheld: set[int] = set()  # ended, but the function gets `RunCancelled` instead

    def advance(self, stored: Sequence[Raw], unheard: range = range(0)) -> Report:
        """Give the function these entries, which follow those that it has had.

        After an `Overrun`, a new replay must take over, and be given its `unheard`.
        """
        redaction.keep_in(self._secrets)
        entries = history.in_force(stored, self.length)
        self.length += len(stored)
        self.size += sum(map(len, stored))
        try:
            for entry in entries.values():
                if isinstance(entry, Called):
                    self._expect(entry)
            for self._number, entry in entries.items():
                if self._number in unheard and isinstance(entry, history.Returned | history.Failed):
                    self._withheld.add(entry.position)
                    continue
                self._act_on(entry)
                self.tasks.run()
                if self.tasks.result:
                    break
            if not unheard:
                self._check_for_overrun(entries)
            if self._expected:
                raise Divergence(self._expected[min(self._expected)], self._what_it_does_instead())
        except Divergence as divergence:
            return _diverged(divergence)
        except ForeignAwait as error:
            return self._failed(error, Failure("WorkflowStateError", str(error)))
        return self._report()

    def next_uuid(self) -> UUID:
        self._uuids += 1
        digest = blake2b(f"{self._seed} {self._uuids}".encode(), digest_size=16).digest()
        return UUID(bytes=digest, version=4)

    def _check_for_overrun(self, entries: Mapping[int, Entry]) -> None:
        if self.tasks.result and self.tasks.result.error is None:
            for number, entry in entries.items():
                if number > self._number and isinstance(entry, history.Cancelled):
                    raise Overrun(range(self._number, number))

    def _act_on(self, entry: Entry) -> None:
        match entry:
            case history.Returned() | history.Failed():
                self._answer(entry)
            case history.Began():
                if not self._seed:
                    self.tasks.begin(self._call_function())
                self.now, self._seed = entry.at, entry.seed
            case history.Dropped():
                if call := self._open.get(entry.position):
                    raise Divergence(call.entry, "was given up, but the code now waits for it")
                self._dropped.pop(entry.position, None)
            case history.Cancelled():
                self.now, self.calls.hears_signals = entry.at, False
                self.tasks.cancel_all()

    async def _call_function(self) -> Any:
        return await self.definition.call(Run(self), self._arguments)

    def _answer(self, entry: history.Returned | history.Failed) -> None:
        position = entry.position
        if position in self._expected:
            raise Divergence(self._expected[min(self._expected)], self._what_it_does_instead())
        if (call := self._open.pop(position, None)) is None:
            dropped = self._dropped.get(position)
            if dropped and dropped.entry.kind is not CallKind.SIGNAL:  # a signal must be put back
                del self._dropped[position]
            return None
        self.now = max(self.now, entry.at)
        if isinstance(entry, history.Failed):
            error = StepFailed(entry.type, entry.message)
            self._raised[position] = error, call.entry, self._number
            return self.tasks.resume(call, Result(error=error))
        text = self._decrypted(str(entry.value, "utf-8"))
        try:
            value = None if text == "null" else call.decode(text)
        except PayloadError as misfit:
            raise Divergence(call.entry, f"its result no longer fits: {misfit}") from None
        return self.tasks.resume(call, Result(value))

    def _decrypted(self, text: str) -> str:
        """Raises `MissingKey`, which leaves the turn for another worker."""
        if is_encrypted(text):
            text, secrets = self._keyring.decrypt(text)
            redaction.remember(secrets)
        return text

    def _start(self, call: Call) -> None:
        self.calls.unawaited.pop(call, None)
        position = call.entry.position = self._next_position
        self._next_position += 1
        self._open[position] = call
        if recorded := self._expected.pop(position, None):
            self._match(call, recorded)
        else:
            self._unrecorded[position] = call

    def _drop(self, call: Call) -> None:
        position = call.entry.position
        del self._open[position]
        self._dropped[position] = call

    def _expect(self, recorded: Called) -> None:
        if call := self._unrecorded.pop(recorded.position, None):
            self._match(call, recorded)
        else:
            self._expected[recorded.position] = recorded

    def _match(self, call: Call, recorded: Called) -> None:
        if call.entry.kind is not recorded.kind or not call.goes_by(recorded.name):
            raise Divergence(recorded, f"the code now asks for {call.entry}")
        # A fork has an id of its own, which may be among the arguments.
        may_differ = recorded.is_inherited and self.has_shown_id
        if call.entry.digest != recorded.digest and not may_differ:
            raise Divergence(recorded, "the code now gives it other arguments")
        call.entry = recorded

    def _what_it_does_instead(self) -> str:
        if (result := self.tasks.result) is None:
            return "the code now waits before it gets there"
        if result.error is None:
            return "the code now returns before it gets there"
        failure = Failure.of(result.error)
        return f"the code now raises {failure.type}: {failure.message} before it gets there"

    def _report(self) -> Report:
        result = self.tasks.result
        if result and result.error is not None:
            return self._failed(result.error, Failure.of(_from_the_function(result.error)))
        report = Report(Verdict.PARKED, self.length, dropped=self._newly_dropped())
        if result is None:
            new = self._unrecorded.items()
            report.calls = [call.request for position, call in new if position in self._open]
            report.widest = self.tasks.widest  # of all its turns, since a report may be discarded
            return report
        for call in self.calls.unawaited:
            logger.warning("Run %d never awaited %s, so that did not run", self.run_id, call.entry)
        try:
            encoded = self.definition.result.encode_exactly(
                result.value, self._max_bytes, self._keyring
            )
        except PayloadError as error:
            return self._failed(error, Failure("ResultNotStored", Failure.of(error).message))
        report.verdict, report.result = Verdict.RETURNED, Raw(encoded)
        return report

    def _failed(self, error: BaseException, failure: Failure) -> Report:
        if isinstance(error, NoKeys):
            raise MissingKey("an encryption key")
        report = Report(Verdict.RAISED, self._number, failure=failure)
        report.dropped = self._newly_dropped()
        for raised, call, number in self._raised.values():
            if raised is error:
                report.failure = Failure(raised.type, raised.message)
                report.position, report.step = call.position, call.label
                report.is_final = number < self._number
        return report

    def _newly_dropped(self) -> list[Called]:
        return [
            call.entry
            for position, call in self._dropped.items()
            if position not in self._unrecorded and position not in self._withheld
        ]


def _diverged(divergence: Divergence) -> Report:
    recorded, failure = divergence.recorded, Failure("Divergence", Failure.of(divergence).message)
    return Report(
        Verdict.DIVERGED, failure=failure, position=recorded.position, step=recorded.label
    )


def _from_the_function(error: BaseException) -> BaseException:
    """Drop the frames of ours that its traceback begins with."""
    frames = error.__traceback__
    while frames and str(frames.tb_frame.f_globals.get("__name__")).startswith("queuety."):
        frames = frames.tb_next
    return BaseException.with_traceback(error, frames)
