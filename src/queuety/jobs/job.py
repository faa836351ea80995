"""The base class of typed jobs."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Sequence
from types import MethodType
from typing import TYPE_CHECKING, Any, ParamSpec
from weakref import WeakKeyDictionary

from queuety.errors import OptionError
from queuety.jobs.chunks import has_many_method
from queuety.jobs.context import current_app
from queuety.jobs.keywords import take_keywords, unknown_keyword
from queuety.jobs.names import module_name
from queuety.support import checks

if TYPE_CHECKING:
    from queuety.config.backoff import BackoffForm, Duration
    from queuety.dispatch.chain import HeadlessChain
    from queuety.dispatch.handle import JobHandle
    from queuety.dispatch.pending import ConditionalJob, PendingJob
    from queuety.jobs.options import Priority, RateLimitForm

P = ParamSpec("P")

_name_holders: dict[str, str] = {}
_subclasses: WeakKeyDictionary[type[Job], None] = WeakKeyDictionary()  # as an ordered set


def job_classes() -> list[type[Job]]:
    """The job classes that this process has defined and can run, oldest first."""
    alive = (reference() for reference in _subclasses.keyrefs())  # safe beside an import
    return [cls for cls in alive if cls and is_runnable(cls)]


def is_runnable(cls: type[Job]) -> bool:
    return hasattr(cls, "handle") or has_many_method(cls)


def _warn_if_taken(name: str, cls: type) -> None:
    """No error, since in a notebook the earlier class may be one that was just renamed."""
    holder = f"{module_name(cls.__module__)}.{cls.__name__}"
    earlier, _name_holders[name] = _name_holders.get(name, holder), holder
    if earlier != holder:
        message = f"{earlier} and {holder} are both named {name!r}, so their jobs will be mixed up"
        warnings.warn(message, RuntimeWarning, stacklevel=3)


class _ClassOrInstanceMethod(classmethod):  # type: ignore[type-arg]
    """`Report(day).dispatch()` means that job. A plain classmethod would dispatch `Report()`."""

    def __get__(self, job: Any, cls: Any = None) -> Any:
        if job is None:
            return super().__get__(job, cls)

        def build(*args: Any, **kwargs: Any) -> Any:
            return cls(*args, **kwargs) if args or kwargs else job

        return MethodType(self.__func__, build)


if not TYPE_CHECKING:  # type checkers know the built-in one by its name
    classmethod = _ClassOrInstanceMethod


class Job:
    """Subclass it and write `handle`. The constructor's parameters are the payload.

    Options are keywords of the class: `class Sync(Job, queue="sync", retry_on=ConnectionError)`.
    To run jobs in chunks, write the classmethod `handle_many` instead.
    """

    __slots__ = ()
    _id_kind = "payload"  # a field named `id` is not the id of the job

    def __init_subclass__(
        cls, *, name: str | None = None, aliases: Iterable[str] = (), **kwargs: Any
    ) -> None:
        if kwargs:
            take_keywords(cls, Job, kwargs)
        try:
            super().__init_subclass__(**kwargs)
        except TypeError as error:
            if kwargs and "takes no keyword arguments" in str(error):  # they reached `object`
                raise unknown_keyword(cls.__qualname__, next(iter(kwargs))) from None
            raise
        if isinstance(aliases, str):
            raise OptionError(f"the aliases of {cls.__name__} must be a list of names")
        # Kept in the class's own dict, which dataclass(slots=True) copies to its replacement.
        if name is not None:
            cls._queuety_name = checks.name(f"the name of {cls.__name__}", name)  # type: ignore[attr-defined]
            _warn_if_taken(name, cls)
        if aliases:
            cls._queuety_aliases = [checks.name("an alias", alias) for alias in aliases]  # type: ignore[attr-defined]
        _subclasses[cls] = None

    @classmethod
    def dispatch(cls: Callable[P, Job], /, *args: P.args, **kwargs: P.kwargs) -> JobHandle:
        """Build the job from these arguments and write it."""
        return current_app().dispatch(cls(*args, **kwargs))

    @classmethod
    async def adispatch(cls: Callable[P, Job], /, *args: P.args, **kwargs: P.kwargs) -> JobHandle:
        """`dispatch`, without blocking the event loop."""
        return await current_app().adispatch(cls(*args, **kwargs))

    @classmethod
    def dispatch_if(
        cls: Callable[P, Job], condition: object, /, *args: P.args, **kwargs: P.kwargs
    ) -> JobHandle | None:
        """`dispatch` if `condition` is true. Otherwise build nothing, and give None."""
        return current_app().dispatch(cls(*args, **kwargs)) if condition else None

    @classmethod
    async def adispatch_if(
        cls: Callable[P, Job], condition: object, /, *args: P.args, **kwargs: P.kwargs
    ) -> JobHandle | None:
        """`dispatch_if`, without blocking the event loop."""
        return await current_app().adispatch(cls(*args, **kwargs)) if condition else None

    @classmethod
    def dispatch_unless(
        cls: Callable[P, Job], condition: object, /, *args: P.args, **kwargs: P.kwargs
    ) -> JobHandle | None:
        """`dispatch` if `condition` is false. Otherwise build nothing, and give None."""
        return None if condition else current_app().dispatch(cls(*args, **kwargs))

    @classmethod
    async def adispatch_unless(
        cls: Callable[P, Job], condition: object, /, *args: P.args, **kwargs: P.kwargs
    ) -> JobHandle | None:
        """`dispatch_unless`, without blocking the event loop."""
        return None if condition else await current_app().adispatch(cls(*args, **kwargs))

    @classmethod
    def pending(cls: Callable[P, Job], /, *args: P.args, **kwargs: P.kwargs) -> PendingJob:
        """Build the job, to give it options and then dispatch it."""
        return current_app().pending(cls(*args, **kwargs))

    @classmethod
    def pending_if(
        cls: Callable[P, Job], condition: object, /, *args: P.args, **kwargs: P.kwargs
    ) -> ConditionalJob:
        """Like `pending`, but `dispatch()` writes nothing and gives None if `condition` fails."""
        return current_app()._conditional(cls(*args, **kwargs) if condition else None)

    @classmethod
    def pending_unless(
        cls: Callable[P, Job], condition: object, /, *args: P.args, **kwargs: P.kwargs
    ) -> ConditionalJob:
        """The opposite of `pending_if`."""
        return current_app()._conditional(None if condition else cls(*args, **kwargs))

    @classmethod
    def with_chain(cls: Callable[P, Job], links: Iterable[Job | PendingJob], /) -> HeadlessChain[P]:
        """A chain that this class leads; its arguments go to `dispatch`."""
        return current_app()._chain_led_by(cls, links)

    if TYPE_CHECKING:
        # For type checkers only: a real attribute would become a dataclass field's default.
        # They are properties so that a subclass may use either an attribute or a property.
        def handle(self) -> Any: ...
        def failed(self, error: BaseException) -> Any: ...
        def middleware(self) -> Sequence[Any]: ...
        @property
        def queue(self) -> str | None: ...
        @property
        def priority(self) -> Priority | int | str | None: ...
        @property
        def tries(self) -> int | None: ...
        @property
        def max_attempts(self) -> int | None: ...
        @property
        def timeout(self) -> Duration | None: ...
        @property
        def backoff(self) -> BackoffForm | None: ...
        @property
        def unique(self) -> bool | str | int | None: ...
        @property
        def unique_for(self) -> Duration | None: ...
        @property
        def rate_limit(self) -> RateLimitForm | Sequence[RateLimitForm] | None: ...
        @property
        def concurrency_group(self) -> str | None: ...
        @property
        def concurrency_limit(self) -> int | None: ...
        @property
        def cost_units(self) -> int | None: ...
