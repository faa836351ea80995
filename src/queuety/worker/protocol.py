"""What a supervisor and an executor say to each other: one line of JSON a message."""

from __future__ import annotations

from enum import IntEnum
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import msgspec

from queuety.config.settings import Settings
from queuety.jobs.attempts import Assignment, Ending, Outcome
from queuety.jobs.demands import Demand, Verdict

TICKET_BYTES = 8
FRESH_SHARE = 0.8  # Jobs are assigned only within this much of stale_timeout after a heartbeat.

T = TypeVar("T")


class Ends(NamedTuple):
    """An executor's ends of its three pipes."""

    commands: int
    reports: int
    tickets: int


class Boot(msgspec.Struct):
    """All that a new executor process is told, on its standard input."""

    ends: Ends
    lifeline: int
    path: list[str]
    app: str
    imports: list[str]
    roots: set[str]
    settings: Settings
    concurrency: int
    log_level: str
    log_format: str


class StopReason(IntEnum):
    TIMEOUT = 1
    CANCEL = 2
    SHUTDOWN = 3
    EVICTION = 4


class _Message(msgspec.Struct, array_like=True, tag_field="type"):
    pass


class Assign(_Message, tag=1):
    assignments: list[Assignment]


class Stop(_Message, tag=2):
    id: int
    reason: StopReason


class Answer(_Message, tag=3):
    id: int
    granted: Verdict


Command: TypeAlias = Assign | Stop | Answer


class Ready(_Message, tag=4):
    """It can start jobs: for the first time, or again after some were taken back from it."""


class Ask(_Message, tag=5):
    id: int
    demand: Demand
    defers: bool = False  # if refused, the job waits for room


class Decline(_Message, tag=11):
    """The attempt has no use for room that it was offered."""

    id: int
    demand: Demand


class LockTaken(_Message, tag=13):
    """The attempt has asked for the lock that it was offered."""

    id: int
    lock: Demand


class Strike(_Message, tag=6):
    id: int
    throttle: Demand


class Progress(_Message, tag=7):
    id: int
    text: str


class Emitted(_Message, tag=12):
    id: int
    text: str


class Deadline(_Message, tag=8):
    id: int
    at: float | None  # by the monotonic clock, which processes share
    seconds: float


class WindowsUsed(_Message, tag=9):
    """The job that holds room in a rate limit is really starting."""

    id: int


class Spent(_Message, tag=10):
    id: int
    total: int


class Ended(_Message, tag=21):
    """The outcome that stands if the executor dies in the callbacks that it now runs."""

    id: int
    outcome: Outcome


class PlainCompletion(msgspec.Struct, array_like=True, gc=False, tag=0):
    """The first fields of an `Outcome`, and read as one. Most jobs need no more."""

    id: int
    claim: int
    ending: Ending
    seconds: float
    plain: bool = True


Report: TypeAlias = (
    Outcome
    | Ready
    | Ended
    | Ask
    | Decline
    | LockTaken
    | Strike
    | Progress
    | Emitted
    | Deadline
    | WindowsUsed
    | Spent
)

_encode = msgspec.json.Encoder().encode


def encode_message(message: Command | Report | PlainCompletion) -> bytes:
    return _encode(message) + b"\n"


class MessageReader(Generic[T]):
    def __init__(self, kind: Any) -> None:
        self._decoder = msgspec.json.Decoder(kind)
        self._unfinished: list[bytes] = []

    def feed(self, data: bytes) -> list[T]:
        whole, newline, rest = data.rpartition(b"\n")
        if not newline:
            self._unfinished.append(rest)
            return []
        lines, self._unfinished = b"".join([*self._unfinished, whole]), [rest]
        return self._decoder.decode_lines(lines)
