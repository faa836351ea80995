"""What goes out to an executor, and what comes back."""

from __future__ import annotations

import traceback
from enum import IntEnum
from typing import Any

import msgspec

from queuety.config.settings import Settings
from queuety.errors import JobTimeout, RecordedError, WorkerLost
from queuety.jobs.demands import Demand, hold_name_of
from queuety.jobs.tags import Tags, describe
from queuety.support.exception_groups import leaves_of
from queuety.support.redaction import redact

HOOK_OWNER = "hook"
MAX_MESSAGE_LENGTH = 8_000
MAX_TRACEBACK_LENGTH = 32_000
MOST_NAMED_LEAVES = 10


class Assignment(msgspec.Struct, array_like=True, gc=False):
    """One claimed attempt."""

    id: int
    claim: int
    handler: str
    payload: Any  # JSON text, unless the row is corrupt
    queue: str
    attempt: int
    max_attempts: int
    waited: float = 0  # seconds from when it was due to the claim
    timeout: float | None = None
    granted: tuple[Demand, ...] = ()
    owner: str | None = None
    policy: str | None = None  # only if it is provisional
    trace: str | None = None
    has_catch: bool = False
    plain: bool = True  # completing it changes its own row and nothing else
    is_suspect: bool = False
    offered: tuple[Demand, ...] = ()  # room held for it, which its middleware is likely to ask for
    tags: Tags | None = None
    start_by: float | None = None  # its expiry, by the monotonic clock, which processes share
    requested_at: float = 0  # by that clock, if it has permits: when its claim was asked for
    members: tuple[Assignment, ...] = ()  # the other jobs of the chunk that it leads
    has_secrets: bool = False
    sequence: str | None = None  # only if it would be plain, but for its place in this sequence

    @property
    def jobs(self) -> tuple[Assignment, ...]:
        """This job, and the rest of its chunk."""
        return (self, *self.members)

    @property
    def is_last(self) -> bool:
        return self.attempt >= self.max_attempts

    @property
    def hold_names(self) -> list[str]:
        """The holds that would close a gate in which it was given room."""
        gates = (demand.gate for demand in (*self.granted, *self.offered))
        return list(filter(None, map(hold_name_of, gates)))

    def time_limit(self, settings: Settings) -> float:
        """Seconds, or 0 for none."""
        return settings.max_execution_time if self.timeout is None else self.timeout

    def describe(self) -> str:
        tags = f" [{describe(self.tags)}]" if self.tags else ""
        if self.owner == HOOK_OWNER:
            return f"A failure hook of {self.handler}{tags}"
        attempt = f"attempt {self.attempt} of {self.max_attempts}"
        return f"Job {self.id} ({self.handler}, {attempt}){tags}"

    def log_fields(self) -> dict[str, object]:
        """For the `extra` of a log record."""
        return {
            "job_id": self.id,
            "handler": self.handler,
            "queue": self.queue,
            "attempt": self.attempt,
            **({"tags": self.tags} if self.tags else {}),
        }


class Failure(msgspec.Struct, frozen=True):
    """An error as text that every database can store."""

    type: str
    message: str
    traceback: str = ""

    @classmethod
    def of(cls, error: BaseException) -> Failure:
        # TracebackException survives an error whose own __str__ raises.
        details = traceback.TracebackException.from_exception(error)
        trace = "".join(details.format()) if error.__traceback__ else ""
        return cls(
            storable(type(error).__name__, 191),
            storable(redact(_message_of(error, details)), MAX_MESSAGE_LENGTH),
            storable(redact(trace), MAX_TRACEBACK_LENGTH),
        )

    def in_ascii(self) -> Failure:
        return Failure(*(ascii(text)[1:-1][:191] for text in msgspec.structs.astuple(self)))

    def as_error(self) -> BaseException:
        """What a hook is given when the exception itself is gone."""
        if ours := {"JobTimeout": JobTimeout, "WorkerLost": WorkerLost}.get(self.type):
            return ours(self.message)
        return RecordedError(self.type, self.message, self.traceback)


def _message_of(error: BaseException, details: traceback.TracebackException) -> str:
    """A group's own message only counts its errors, so they are named after it."""
    if not isinstance(error, BaseExceptionGroup):
        return str(details)
    leaves = (
        traceback.format_exception_only(leaf) for leaf in leaves_of(error)[:MOST_NAMED_LEAVES]
    )
    return f"{details}: " + "; ".join("".join(lines).strip() for lines in leaves)


def storable(text: str, limit: int) -> str:
    if len(text) > limit:
        text = f"{text[: limit // 2 - 10]} [... cut ...] {text[-(limit // 2 - 10) :]}"
    return text.encode(errors="backslashreplace").decode().replace("\0", "\\x00")


class Ending(IntEnum):
    COMPLETED = 0
    SKIPPED = 1  # a middleware did not call next
    FAILED = 2
    GAVE_UP = 3  # buried, whatever attempts are left
    INTERRUPTED = 4  # started, then stopped through no fault of its own
    DEFERRED = 5
    PARKED = 6  # a middleware waits for a gate
    UNKNOWN = 7  # nobody here knows the handler
    HANDED_BACK = 8  # never started


class Outcome(msgspec.Struct, array_like=True, gc=False, tag=0):
    id: int
    claim: int
    ending: Ending
    seconds: float = 0
    plain: bool = False
    result: str | None = None
    failure: Failure | None = None
    note: str | None = None
    delay: float = 0
    demand: Demand | None = None
    keeps_error: bool = False  # the executor holds the exception, for the hooks
    has_failed_hook: bool = False
    policy: str | None = None  # with `max_attempts`: a provisional job's real options
    max_attempts: int | None = None
    spent: int = 0
    retry_at_once: bool = False  # it has waited out a dead worker, which is backoff enough
    retry_delay: float | None = None  # with `retry_queue`: what a `Retry` asked for
    retry_queue: str | None = None
    holds: dict[str, float] | None = None  # what a `Defer` asked for: seconds, by name
    retry_payload: str | None = None  # what a `Resubmit` asked for
    members: tuple[Outcome, ...] = ()  # of the chunk that it led; with none, all ended as it did
    leaves_chunks: bool = False  # its handler no longer takes them
    sequence: str | None = None  # the assignment's, where that would have made it `plain`

    def forgo_fast_path(self) -> None:
        """For a completion with a note, which that path would leave out."""
        self.plain, self.sequence = False, None

    def shared_with(self, job: Assignment) -> Outcome:
        """The same ending, for another job of the chunk."""
        return msgspec.structs.replace(
            self, id=job.id, claim=job.claim, plain=False, sequence=None, members=()
        )


class HookCall(msgspec.Struct):
    """The payload of the hidden job that runs `failed()` or a catch handler."""

    job_id: int
    attempt: int
    failure: Failure
    catch: str | None = None  # None calls the job's own failed()
