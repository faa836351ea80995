"""An executor's ends of the pipes to its supervisor."""

from __future__ import annotations

import os
import threading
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
    Ready,
    Report,
    Stop,
    encode_message,
)


class SupervisorPipes:
    def __init__(self, ends: Ends) -> None:
        self._ends = ends
        self._assigned: SimpleQueue[list[Assignment] | None] = SimpleQueue()
        # Also held to interrupt a job, so that an interrupt never tears a message in two.
        self.lock = threading.Lock()

    def send(self, report: Report) -> None:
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
        """The jobs to start, each at the moment it is taken from here.

        To start a job is to read its numbered ticket from a pipe. The supervisor takes jobs back
        by reading the same pipe, so exactly one side gets each, even if this one is stuck.
        """
        ticket = number = -1
        for assignments in iter(self._assigned.get, None):
            for assignment in assignments:
                number += 1
                if ticket < number:
                    try:
                        read = os.read(self._ends.tickets, TICKET_BYTES)
                    except BlockingIOError:
                        continue
                    if not read:
                        return
                    ticket = int.from_bytes(read, "little")
                if ticket == number:
                    yield assignment
            if ticket != number:  # they were taken back, so the supervisor may think us stuck
                self.send(Ready())
