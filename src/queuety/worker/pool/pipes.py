"""The supervisor's ends of the pipes to one executor. Nothing here ever blocks."""

from __future__ import annotations

import fcntl
import os
import struct
import termios
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from queuety.jobs.attempts import Assignment
from queuety.worker.protocol import (
    TICKET_BYTES,
    Assign,
    Command,
    Ends,
    MessageReader,
    Report,
    encode_message,
)

SMALLEST_PIPE_BYTES = 16_000
MOST_TICKETS = SMALLEST_PIPE_BYTES // TICKET_BYTES
READ_BYTES = 1 << 16


class ExecutorPipes:
    def __init__(self) -> None:
        far_commands, self.commands = os.pipe()
        self.reports, far_reports = os.pipe()
        self._unclaimed_tickets, self._tickets = os.pipe()
        self.far_ends = Ends(far_commands, far_reports, os.dup(self._unclaimed_tickets))
        for descriptor in (self.commands, self.reports, self._unclaimed_tickets):
            os.set_blocking(descriptor, False)
        self.unstarted: deque[Assignment] = deque()
        self.started: dict[int, Assignment] = {}
        self.unsent = bytearray()
        self.has_hung_up = False  # we have
        self.has_ended = False  # it has
        self.was_full = False  # when last read, so the executor may be waiting to write more
        self._issued = 0
        self._reader = MessageReader[Report](Report)

    def assign(self, assignments: list[Assignment]) -> None:
        """Tickets go first, so one that is missing when its job arrives has been taken back."""
        numbers = range(self._issued, self._issued + len(assignments))
        os.write(self._tickets, struct.pack(f"<{len(numbers)}Q", *numbers))
        self._issued = numbers.stop
        self.unstarted += assignments
        self.send(Assign(assignments))

    def take_back(self) -> Sequence[Assignment]:
        """The jobs that the executor has not started, and now never will."""
        try:
            count = len(os.read(self._unclaimed_tickets, 1 << 20)) // TICKET_BYTES
        except BlockingIOError:
            count = 0
        return [self.unstarted.pop() for _ in range(count)][::-1]

    def note_starts(self) -> int:
        if not self.unstarted:
            return 0
        [waiting] = struct.unpack(
            "i", fcntl.ioctl(self._unclaimed_tickets, termios.FIONREAD, b"    ")
        )
        count: int = len(self.unstarted) - waiting // TICKET_BYTES
        for _ in range(count):
            assignment = self.unstarted.popleft()
            self.started[assignment.id] = assignment
        return count

    def send(self, *commands: Command) -> None:
        if commands and not self.has_hung_up:
            self.unsent += b"".join(map(encode_message, commands))
            self.push()

    def push(self) -> None:
        try:
            del self.unsent[: os.write(self.commands, self.unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self.unsent.clear()

    def receive(self) -> list[Report]:
        try:
            data = os.read(self.reports, READ_BYTES)
        except BlockingIOError:
            self.was_full = False
            return []
        self.has_ended, self.was_full = not data, len(data) >= SMALLEST_PIPE_BYTES
        return self._reader.feed(data)

    def hang_up(self) -> None:
        if not self.has_hung_up:
            self.has_hung_up = True
            self.unsent.clear()
            os.close(self.commands)

    def close(self) -> None:
        self.hang_up()
        for descriptor in (self.reports, self._unclaimed_tickets, self._tickets):
            with suppress(OSError):
                os.close(descriptor)
