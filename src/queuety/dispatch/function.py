"""`@job`, which makes a plain function a job."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Coroutine, Iterable
from functools import update_wrapper
from typing import Any, Generic, ParamSpec, Protocol, TypeVar, Unpack, overload

from queuety.dispatch.chain import HeadlessChain
from queuety.dispatch.handle import JobHandle
from queuety.dispatch.items import Item
from queuety.dispatch.pending import ConditionalJob, PendingJob
from queuety.dispatch.protocol import DispatchCore
from queuety.errors import ConfigurationError, OptionError
from queuety.jobs.calls import FunctionCall, call_class
from queuety.jobs.context import current_app
from queuety.jobs.handlers import FunctionHandler
from queuety.jobs.keywords import JobKeywords
from queuety.serialization import Keyring

P = ParamSpec("P")
R = TypeVar("R")  # the job's result
Returned = TypeVar("Returned")  # by an ordinary call: the result, or a coroutine of it


class JobFunction(Generic[P, Returned, R]):
    """What `@job` gives. Call it as the function that it was, or dispatch it as a job class."""

    __name__: str
    __qualname__: str

    def __init__(self, function: Callable[P, Returned], cls: type[FunctionCall]) -> None:
        update_wrapper(self, function)
        self._function = function
        self._call_class = cls
        # By these `inspect` tells a function, and so an async one.
        for name in ("__code__", "__defaults__", "__kwdefaults__"):
            if hasattr(function, name):
                setattr(self, name, getattr(function, name))
        # `functools.wraps` copies an instance's dict, so a decorator above `@job` keeps these.
        for name, method in vars(JobFunction).items():
            if not name.startswith("_"):
                setattr(self, name, method.__get__(self))

    def __call__(self, /, *args: P.args, **kwargs: P.kwargs) -> Returned:
        return self._function(*args, **kwargs)

    def dispatch(self, /, *args: P.args, **kwargs: P.kwargs) -> JobHandle[R]:
        """Write a job that calls the function with these arguments."""
        return current_app().dispatch(self._call_class(*args, **kwargs))

    async def adispatch(self, /, *args: P.args, **kwargs: P.kwargs) -> JobHandle[R]:
        """`dispatch`, without blocking the event loop."""
        return await current_app().adispatch(self._call_class(*args, **kwargs))

    def dispatch_if(
        self, condition: object, /, *args: P.args, **kwargs: P.kwargs
    ) -> JobHandle[R] | None:
        """`dispatch` if `condition` is true. Otherwise give None."""
        return self.dispatch(*args, **kwargs) if condition else None

    async def adispatch_if(
        self, condition: object, /, *args: P.args, **kwargs: P.kwargs
    ) -> JobHandle[R] | None:
        """`dispatch_if`, without blocking the event loop."""
        return await self.adispatch(*args, **kwargs) if condition else None

    def dispatch_unless(
        self, condition: object, /, *args: P.args, **kwargs: P.kwargs
    ) -> JobHandle[R] | None:
        """`dispatch` if `condition` is false. Otherwise give None."""
        return self.dispatch_if(not condition, *args, **kwargs)

    async def adispatch_unless(
        self, condition: object, /, *args: P.args, **kwargs: P.kwargs
    ) -> JobHandle[R] | None:
        """`dispatch_unless`, without blocking the event loop."""
        return await self.adispatch_if(not condition, *args, **kwargs)

    def pending(self, /, *args: P.args, **kwargs: P.kwargs) -> PendingJob[R]:
        """The job for these arguments. Give it options and dispatch it, or use it as any job."""
        return PendingJob(_core_if_clear(), self._call_class(*args, **kwargs))

    def pending_if(
        self, condition: object, /, *args: P.args, **kwargs: P.kwargs
    ) -> ConditionalJob[R]:
        """Like `pending`, but `dispatch()` writes nothing and gives None if `condition` fails."""
        call = self._call_class(*args, **kwargs) if condition else None
        return ConditionalJob(current_app()._core, call)

    def pending_unless(
        self, condition: object, /, *args: P.args, **kwargs: P.kwargs
    ) -> ConditionalJob[R]:
        """The opposite of `pending_if`."""
        return self.pending_if(not condition, *args, **kwargs)

    def with_chain(self, links: Iterable[Item], /) -> HeadlessChain[P]:
        """A chain that this function leads; its arguments go to `dispatch`."""
        return HeadlessChain(current_app()._core, self._call_class, links)

    def __set_name__(self, owner: type, name: str) -> None:
        if next(iter(self._call_class._signature.parameters), None) in ("self", "cls"):
            raise OptionError(
                f"{self.__qualname__} is a method, and no worker has its object: "
                "make it a function, or write a Job class"
            )

    def __reduce__(self) -> str:
        return self.__qualname__  # pickled and copied as a function is

    def __repr__(self) -> str:
        return f"<job {self.__module__}.{self.__qualname__}>"


class _Decorator(Protocol):
    @overload
    def __call__(
        self, function: Callable[P, Coroutine[Any, Any, R]], /
    ) -> JobFunction[P, Coroutine[Any, Any, R], R]: ...
    @overload
    def __call__(self, function: Callable[P, R], /) -> JobFunction[P, R, R]: ...


@overload
def job(
    function: Callable[P, Coroutine[Any, Any, R]],
    /,
    *,
    name: str | None = None,
    aliases: Iterable[str] = (),
    **options: Unpack[JobKeywords],
) -> JobFunction[P, Coroutine[Any, Any, R], R]: ...
@overload
def job(
    function: Callable[P, R],
    /,
    *,
    name: str | None = None,
    aliases: Iterable[str] = (),
    **options: Unpack[JobKeywords],
) -> JobFunction[P, R, R]: ...
@overload
def job(
    *, name: str | None = None, aliases: Iterable[str] = (), **options: Unpack[JobKeywords]
) -> _Decorator: ...
def job(
    function: Callable[..., Any] | None = None,
    /,
    *,
    name: str | None = None,
    aliases: Iterable[str] = (),
    **options: Unpack[JobKeywords],
) -> Any:
    """Make a function, `def` or `async def`, a job. Its arguments are the payload.

    Write `@job`, or `@job(queue="mail", tries=5)`. An option may be a function of the arguments.
    """

    def decorate(function: Callable[..., Any]) -> JobFunction[..., Any, Any]:
        _check_is_function(function, name)
        cls = call_class(function, name, aliases, options)
        FunctionHandler(cls, Keyring())  # so that a mistake is found now, not at a dispatch
        return JobFunction(function, cls)

    return decorate if function is None else decorate(function)


def _check_is_function(function: object, name: str | None) -> None:
    if isinstance(function, str):
        raise OptionError(f"give the job's name as a keyword: @job(name={function!r})")
    if inspect.isclass(function):
        raise OptionError(f"@job is for functions: write class {function.__name__}(Job) instead")
    if isinstance(function, staticmethod | classmethod):
        raise OptionError("@job takes a plain function, so it goes below @staticmethod")
    if not callable(function) or not hasattr(function, "__qualname__"):
        raise OptionError(f"@job takes a function, not {function!r}")
    if name is None and function.__qualname__.endswith(("<lambda>", "<locals>.wrapper")):
        raise OptionError(
            f"{function.__qualname__} does not name one function: give @job(name=...), "
            "or use functools.wraps in the decorator that made it"
        )


def _core_if_clear() -> DispatchCore | None:
    """A pending call may be on its way to `app.dispatch`, and then needs no current app."""
    try:
        return current_app()._core
    except ConfigurationError:
        return None
