"""What a durable function's run keeps in its row, beside what every run does."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Raw, Struct, json

from queuety.jobs.branch_tokens import STEP
from queuety.jobs.drafts import Draft
from queuety.workflows.durable.history import Entry, Retracted

_encode = json.Encoder().encode


class Wait(Struct, array_like=True):
    """A sleep, or a wait for a signal."""

    position: int
    label: str
    signals: tuple[str, ...]
    wake_at: float | None


class OpenFailure(Struct, array_like=True):
    """A failure that the function has not acted on, so a retry may still take it back."""

    number: int  # of its entry
    job_id: int
    child_id: int


class DurableProgress(Struct, omit_defaults=True):
    length: int = 0  # of the history
    recent: list[Raw] = []  # its last entries, until they fill a page
    epoch: int = 0
    has_news: bool = False  # the function is owed a turn
    step: str | None = None  # the label of the latest call, or of the one that stopped the run
    stopped_at: int | None = None  # the position of that one
    waits: list[Wait] = []
    children: int = 0  # how many have not ended
    failures: dict[int, OpenFailure] = {}  # by position
    retried_at: int = 0  # the history's length at the latest retry
    # A wait's position and the id of its signal, which is kept until the function has taken it.
    offered_signal: tuple[int, int] | None = None
    jobs_above: int = 0  # none of its jobs up to this id is live
    outdated_turns: int = 0  # how many in a row have met a worker whose code is too old
    raised: tuple[str, str] | None = None  # the type and message of what the function raised
    is_stuck: bool = False  # it needs a fix, and then `resume_workflow`
    is_over: bool = False  # the function will not run again

    def append(self, entry: Entry) -> int:
        """Gives the entry's size."""
        encoded = _encode(entry)
        self.recent.append(Raw(encoded))
        self.length += 1
        return len(encoded)

    def withdraw(self, unwritten: Iterable[Draft]) -> None:
        """These jobs will not be written after all, so their calls must be made anew."""
        for job in unwritten:
            if (token := job.branch_token or "").startswith(STEP):
                self.append(Retracted(int(token.removeprefix(STEP))))
