"""Which failures are tried again, and when."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from queuety.config.backoff import Duration
from queuety.errors import Defer, JobTimeout, OptionError, WorkerLost
from queuety.support import checks
from queuety.support.exception_groups import leaves_of

ErrorType: TypeAlias = type[BaseException]
ErrorTypes: TypeAlias = ErrorType | tuple[ErrorType, ...] | list[ErrorType]


class Retry(BaseException):
    """Raise it to fail this attempt, and to say when and on which queue the next one runs.

    With no `delay` the job's backoff applies. The error that it is raised from is the one recorded.
    """

    def __init__(self, delay: Duration | None = None, queue: str | None = None) -> None:
        self.delay = None if delay is None else checks.duration("Retry(delay)", delay)
        self.queue = None if queue is None else checks.queue_name("Retry(queue)", queue)
        super().__init__(self.delay, self.queue)

    def __str__(self) -> str:
        when = "" if self.delay is None else f" in {self.delay:g} s"
        where = "" if self.queue is None else f" on {self.queue!r}"
        return f"the job asked to be tried again{when}{where}"


class Resubmit(Retry):
    """A `Retry` with a new payload. It adds the attempt that it asks for, so none is too many."""

    def __init__(self, payload: str, delay: Duration, queue: str | None) -> None:
        super().__init__(delay, queue)
        self.payload = payload


def cause_of(error: BaseException) -> BaseException:
    """The error that a `Retry` was raised from or while handling, or else the error itself."""
    if isinstance(error, Retry):
        cause = error.__cause__ if error.__suppress_context__ else error.__context__
        return error if cause is None else cause
    return error


class RetryRule(NamedTuple):
    """The options `retry_on` and `give_up_on`. A worker reads them from its own code."""

    retry_on: tuple[ErrorType, ...] | None = None
    give_up_on: tuple[ErrorType, ...] = ()

    @classmethod
    def of(cls, owner: str, options: Mapping[str, object]) -> RetryRule:
        retry_on, give_up_on = (error_types(owner, name, options.get(name)) for name in cls._fields)
        return cls(retry_on, give_up_on or ())

    def allows(self, error: BaseException) -> bool:
        """Whether it may be retried. A group may be if every error in it may."""
        leaves = leaves_of(error) if isinstance(error, BaseExceptionGroup) else [error]
        errors = [leaf for leaf in leaves if not isinstance(leaf, Retry | Defer | JobTimeout)]
        if errors and any(isinstance(each, self.give_up_on) for each in (error, *errors)):
            return False
        if self.retry_on is None or isinstance(error, self.retry_on):
            return True
        return all(isinstance(each, self.retry_on) for each in errors)


def error_types(owner: str, option: str, value: object) -> tuple[ErrorType, ...] | None:
    if value is None:
        return None
    types = tuple(value) if isinstance(value, tuple | list | set | frozenset) else (value,)
    if not all(isinstance(each, type) and issubclass(each, BaseException) for each in types):
        raise checks.refusal(f"{owner}.{option}", "an exception type, or a tuple of them", value)
    if option == "give_up_on" and any(issubclass(each, JobTimeout | WorkerLost) for each in types):
        raise OptionError(
            f"{owner}.give_up_on does not apply to timeouts and lost workers, which are always "
            "retried; give tries=1 if the job must not run twice"
        )
    return types
