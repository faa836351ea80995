"""An executor's ends of the pipes to its supervisor."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from queue import SimpleQueue

from queuety.jobs.attempts import Assignment
from queuety.worker.protocol import (
    TICKET_BYTES,
    Answer,
    Assign,
    Command,
    Ends,
    MessageReader,
    PlainCompletion,
    Ready,
    Report,
    Stop,
    encode_message,
)


class SupervisorPipes:
    def __init__(self, ends: Ends) -> None:
        self._ends = ends
        self._assigned: SimpleQueue[list[Assignment] | None] = SimpleQueue()
        self._waiting: deque[Assignment] = deque()
        self._number = self._ticket = -1  # of the last job to leave `_waiting`, and the last read
        self._taking = threading.Lock()
        # Also held to interrupt a job, so that an interrupt never tears a message in two.
        self.lock = threading.Lock()

    def send(self, report: Report | PlainCompletion) -> None:
        data = encode_message(report)
        with self.lock:
            while (sent := os.write(self._ends.reports, data)) < len(data):
                data = data[sent:]

    def listen(self, obey: Callable[[Stop | Answer], None]) -> None:
        """Read commands until the supervisor hangs up."""
        reader = MessageReader[Command](Command)
        try:
            while data := os.read(self._ends.commands, 65536):
                for command in reader.feed(data):
                    if isinstance(command, Assign):
                        self._assigned.put(command.assignments)
                    else:
                        obey(command)
        finally:
            os.close(self._ends.commands)
            self._assigned.put(None)

    def assignments(self) -> Iterator[Assignment]:
        """The jobs to start, each at the moment it is taken from here."""
        for assignments in iter(self._assigned.get, None):
            self._waiting += assignments
            while assignment := self.take():
                yield assignment
            if self._ticket != self._number:  # they were taken back, so we may seem to be stuck
                self.send(Ready())

    def take(self, is_wanted: Callable[[Assignment], bool] | None = None) -> Assignment | None:
        """Start the next job, if it has arrived and is wanted. Any thread may call this.

        To start a job is to read its numbered ticket from a pipe. The supervisor takes jobs back
        by reading the same pipe, so exactly one side gets each, even if this one is stuck.
        """
        with self._taking:
            while self._waiting and (is_wanted is None or is_wanted(self._waiting[0])):
                assignment = self._waiting.popleft()
                self._number += 1
                if self._ticket < self._number:
                    try:
                        read = os.read(self._ends.tickets, TICKET_BYTES)
                    except BlockingIOError:
                        continue
                    if not read:  # the supervisor has gone
                        continue
                    self._ticket = int.from_bytes(read, "little")
                if self._ticket == self._number:
                    return assignment
        return None
