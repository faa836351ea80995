"""The entries of a run's history. They are only ever appended, and are stored as JSON arrays.

The function is given them in order, so whatever it does follows from them alone. Its calls are
numbered from 0 as it makes them, and that number is a call's position.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from typing import TypeAlias

import msgspec
from msgspec import Raw, Struct


class CallKind(StrEnum):
    STEP = "step"
    SLEEP = "sleep"
    SIGNAL = "wait_for_signal"
    CHILD = "call"


class _Entry(Struct, array_like=True, gc=False, tag_field="entry"):
    pass


class Began(_Entry, tag=0):
    """The first entry, and the first of a fork's own."""

    at: float
    seed: str  # of `run.uuid()`


class Called(_Entry, tag=1):
    position: int
    kind: CallKind
    name: str
    digest: str  # of its arguments
    child_id: int = 0
    is_inherited: bool = False  # from the run that this one was forked from

    def __str__(self) -> str:
        return f"{self.kind}({self.name})" if self.name else f"{self.kind}()"

    @property
    def label(self) -> str:
        """Its name on the timeline."""
        return label_of(self.kind, self.name)


class Returned(_Entry, tag=2):
    position: int
    at: float
    value: Raw
    job_id: int = 0


class Failed(_Entry, tag=3):
    position: int
    at: float
    type: str
    message: str
    job_id: int = 0


class Dropped(_Entry, tag=4):
    """The function stopped waiting for a call, as it does for the loser of a race."""

    position: int


class Retracted(_Entry, tag=5):
    """Takes back a failure that the function has not acted on. A call that goes is made anew."""

    position: int
    keeps_call: bool = False


class Cancelled(_Entry, tag=6):
    at: float


class Finished(_Entry, tag=7):
    """The last entry of a run that has completed."""

    value: Raw


Entry: TypeAlias = Began | Called | Returned | Failed | Dropped | Retracted | Cancelled | Finished

decode_entry = msgspec.json.Decoder(Entry).decode


def label_of(kind: CallKind, name: str) -> str:
    return name[:191] if kind is CallKind.SIGNAL else name.rpartition(".")[2] or kind.value


def in_force(stored: Iterable[Raw], first: int = 0) -> dict[int, Entry]:
    """The entries that no later one takes back, by their number in the history."""
    entries: dict[int, Entry] = {}
    calls: dict[int, int] = {}
    failures: dict[int, list[int]] = defaultdict(list)
    for number, entry in enumerate(map(decode_entry, stored), first):
        if isinstance(entry, Retracted):
            for failure in failures.pop(entry.position, ()):
                del entries[failure]
            if not entry.keeps_call and entry.position in calls:
                del entries[calls.pop(entry.position)]
            continue
        entries[number] = entry
        if isinstance(entry, Called):
            calls[entry.position] = number
        elif isinstance(entry, Failed):
            failures[entry.position].append(number)
    return entries
