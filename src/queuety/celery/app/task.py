"""`Task`."""

from __future__ import annotations

import inspect
import pkgutil
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial, wraps
from types import GenericAlias
from typing import TYPE_CHECKING, Any, Self

from queuety import current_job
from queuety.celery import exceptions
from queuety.celery.canvas import Signature
from queuety.celery.result import AsyncResult
from queuety.celery.runtime import current, database, eager, messages, unused, values
from queuety.celery.runtime.current import Context, Frame, frames
from queuety.celery.runtime.vocabulary import TASK_DEFAULTS, check_attributes
from queuety.celery.utils.time import get_exponential_backoff_interval

if TYPE_CHECKING:
    from queuety.celery.app.base import Celery

__all__ = ["Context", "Task"]


class _FromSettings:
    """An attribute whose default is a setting."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._setting = TASK_DEFAULTS[name]

    def __get__(self, task: Task | None, owner: type) -> Any:
        return None if task is None else task.app.conf[self._setting]


class _FromApp:
    """`typing`, whose default is the app's `strict_typing`."""

    def __get__(self, task: Task | None, owner: type) -> bool:
        return task is None or task.app.strict_typing


class Task:
    """What the decorators make, and the base class to give them as `base`."""

    name: str
    typing: Any = _FromApp()
    queue: str | None = None
    expires: float | datetime | None = None
    max_retries: int | None = 3
    default_retry_delay: float = 180
    autoretry_for: tuple[type[Exception], ...] = ()
    dont_autoretry_for: tuple[type[Exception], ...] = ()
    retry_kwargs: dict[str, Any] | None = None
    retry_backoff: float = False
    retry_backoff_max: int = 600
    retry_jitter: bool = True
    acks_late: bool = False
    serializer: str = "json"
    priority: Any = _FromSettings()
    rate_limit: Any = _FromSettings()
    ignore_result: Any = _FromSettings()
    track_started: Any = _FromSettings()
    time_limit: Any = _FromSettings()
    soft_time_limit: Any = _FromSettings()
    MaxRetriesExceededError = exceptions.MaxRetriesExceededError
    OperationalError = exceptions.OperationalError
    _app: Celery | None = None
    _is_bound = False
    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        check_attributes(cls.__qualname__, vars(cls))

    @property
    def app(self) -> Celery:
        """The app that it belongs to."""
        return self._app or current.app()

    @property
    def request(self) -> Context:
        """The call that is being run here. Outside one, it is empty unless a test fills it."""
        ours = (request for task, request in reversed(frames.get()) if task is self)
        return next(ours, None) or vars(self).setdefault("_idle_request", Context())

    def run(self, *args: Any, **kwargs: Any) -> Any:
        """The task's body."""
        raise NotImplementedError(f"{type(self).__qualname__} needs a run() method")

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if getattr(request := self.request, "_awaits_call", False):
            request._awaits_call = False
            return self.run(*args, **kwargs)
        self.push_request(args=args, kwargs=kwargs)
        try:
            return self.run(*args, **kwargs)
        finally:
            self.pop_request()

    def push_request(self, *mappings: Any, **fields: Any) -> None:
        """Give the task this request, as a test may before it calls it."""
        earlier = self.request
        request = Context({} if getattr(earlier, "_is_traced", True) else vars(earlier))
        request.update(*mappings, **fields)
        frames.set((*frames.get(), Frame(self, request)))

    def pop_request(self) -> None:
        """Undo `push_request`."""
        frames.set(frames.get()[:-1])

    def delay(self, /, *args: Any, **kwargs: Any) -> AsyncResult:
        """Send the task with these arguments."""
        return self.apply_async(args, kwargs)

    def apply_async(
        self,
        args: Any = None,
        kwargs: Any = None,
        task_id: str | None = None,
        producer: object = None,
        link: Any = None,
        link_error: Any = None,
        shadow: str | None = None,
        **options: Any,
    ) -> AsyncResult:
        """Send the task. Inside Django's `atomic()`, it is sent if and when that commits."""
        self.app._announce_configured()
        options |= {"task_id": task_id, "link": link, "link_error": link_error}
        options |= {"producer": producer, "shadow": shadow}
        call = messages.call_of(self.name, args, kwargs, options)
        messages.check_arguments(self, call)
        if self.app.conf.task_always_eager:
            sent = values.decode(call.payload())  # so that it sees what a worker would
            return self.apply(sent["args"], sent["kwargs"], **call.options)
        call.options.setdefault("ignore_result", self.ignore_result or None)
        result: AsyncResult = self.app.send_task(self.name, call.args, call.kwargs, **call.options)
        return result

    def delay_on_commit(self, /, *args: Any, **kwargs: Any) -> None:
        """`delay`, after Django's transaction has committed."""
        database.on_commit(partial(self.delay, *args, **kwargs))

    def apply_async_on_commit(self, *args: Any, **options: Any) -> None:
        """`apply_async`, after Django's transaction has committed."""
        database.on_commit(partial(self.apply_async, *args, **options))

    def apply(
        self,
        args: Any = None,
        kwargs: Any = None,
        *,
        throw: bool | None = None,
        retries: int = 0,
        **options: Any,
    ) -> AsyncResult:
        """Run the task here and now, with its hooks, signals and retries."""
        call = messages.call_of(self.name, args, kwargs, options)
        if call.options.keys().isdisjoint(("link", "link_error")):
            return eager.apply(self, call, throw, retries)
        from queuety.celery.runtime import canvases

        result: AsyncResult = canvases.apply(self.app, self.signature(args, kwargs, options), throw)
        return result

    def signature(
        self, args: Any = None, kwargs: Any = None, options: Any = None, **more: Any
    ) -> Signature:
        """A call to make later, from `args`, `kwargs` and options."""
        return Signature(self.name, args, kwargs, options, app=self._app, **more)

    subtask = signature

    def s(self, /, *args: Any, **kwargs: Any) -> Signature:
        """A signature with these arguments."""
        return self.signature(args, kwargs)

    def si(self, /, *args: Any, **kwargs: Any) -> Signature:
        """A signature with these arguments, which takes no result from the task before it."""
        return self.signature(args, kwargs, immutable=True)

    def AsyncResult(self, task_id: str) -> AsyncResult:
        """The result of the task with that id."""
        return self.app.AsyncResult(task_id)

    def retry(
        self,
        args: Any = None,
        kwargs: Any = None,
        exc: BaseException | None = None,
        throw: bool = True,
        eta: datetime | None = None,
        countdown: float | None = None,
        max_retries: int | None = None,
        *,
        queue: str | None = None,
        headers: dict[str, Any] | None = None,
        soft_time_limit: float | None = None,
        **others: Any,
    ) -> exceptions.Retry:
        """Run again later. Past `max_retries`, `exc` is raised, or `MaxRetriesExceededError`."""
        request = self.request
        if request.called_directly:
            raise exc or exceptions.Retry("Task can be retried")
        args = request.args if args is None else args
        kwargs = request.kwargs if kwargs is None else kwargs
        most = self.max_retries if max_retries is None else max_retries
        if most is not None and request.retries >= most:
            raise exc or self.MaxRetriesExceededError(
                f"Can't retry {self.name}[{request.id}]", task_args=args, task_kwargs=kwargs
            )
        if countdown is None and eta is None:
            countdown = self.default_retry_delay
        headers = request.headers if headers is None else headers
        options = {"countdown": countdown, "eta": eta, "queue": queue, "headers": headers}
        options["soft_time_limit"] = soft_time_limit
        again = messages.call_of(self.name, args, kwargs, options)
        for name in others:  # to raise now would lose the retry, and hide its cause
            unused.note(f"retry({name}=...)")
        unused.log()
        if not request.is_eager:
            again.payload()  # a mistake is raised here, in the task
        messages.seconds_until(again.options)
        request._retry = again
        retry = exceptions.Retry(exc=exc, when=eta or countdown)
        if throw:
            raise retry
        return retry

    def update_state(
        self, task_id: str | None = None, state: str | None = None, meta: Any = None
    ) -> None:
        """Show this state and `meta` in the running task's result."""
        request = self.request
        if task_id not in (None, request.id):
            raise exceptions.TaskError("update_state() can change only the task that calls it")
        if not (request.called_directly or request.is_eager):
            shown = str(meta) if isinstance(meta, BaseException) else meta
            current_job().progress(state=state, meta=values.encode("meta", shown))

    @classmethod
    def on_bound(cls, app: Celery) -> None:
        """Called when the task joins an app."""

    def before_start(self, task_id: Any, args: Any, kwargs: Any) -> None:
        """Called before each run. An error here fails the task."""

    def on_success(self, retval: Any, task_id: Any, args: Any, kwargs: Any) -> None:
        """Called when it has returned."""

    def on_retry(self, exc: Any, task_id: Any, args: Any, kwargs: Any, einfo: Any) -> None:
        """Called when it is to be retried."""

    def on_failure(self, exc: Any, task_id: Any, args: Any, kwargs: Any, einfo: Any) -> None:
        """Called when it has failed."""

    def after_return(
        self, status: Any, retval: Any, task_id: Any, args: Any, kwargs: Any, einfo: Any
    ) -> None:
        """Called after `on_success` or `on_failure`."""

    @property
    def _task_name(self) -> str:
        return self.name

    def _get_current_object(self) -> Self:
        return self

    def _join(self, app: Celery) -> None:
        self._app = app
        annotations = app.conf.task_annotations or {}
        for each in annotations if isinstance(annotations, list | tuple) else [annotations]:
            if isinstance(each, Mapping):  # as in Celery, what `*` gives wins
                attributes = {**each.get(self.name, {}), **each.get("*", {})}
            else:
                annotator = pkgutil.resolve_name(each)() if isinstance(each, str) else each
                attributes = annotator.annotate(self) or {}
            check_attributes(f"the annotations of {self.name}", attributes)
            for name, value in attributes.items():
                setattr(type(self), name, value)
        self._parameters()  # before `run` is wrapped, or mocked
        if self.autoretry_for:
            self.run = self._retrying(self.run)  # type: ignore[method-assign]
        self.on_bound(app)

    def _parameters(self) -> inspect.Signature:
        """Those of the outermost layer, since a decorator may supply some of the arguments."""
        if "_run_signature" not in vars(self):
            self._run_signature = inspect.signature(self.run, follow_wrapped=False)
        return self._run_signature

    def _retrying(self, run: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(run)
        def run_and_retry(*args: Any, **kwargs: Any) -> Any:
            try:
                return run(*args, **kwargs)
            except tuple(self.autoretry_for) as error:
                if isinstance(
                    error, (exceptions.Ignore, exceptions.Retry, *self.dont_autoretry_for)
                ):
                    raise
                options = {**(self.retry_kwargs or {}), **self._backoff()}
                if (most := vars(self).pop("override_max_retries", None)) is not None:
                    options["max_retries"] = most
                raise self.retry(exc=error, **options) from error

        return run_and_retry

    def _backoff(self) -> dict[str, Any]:
        if not self.retry_backoff:
            return {}
        first, retries = int(max(self.retry_backoff, 1)), self.request.retries
        most, jitter = self.retry_backoff_max, self.retry_jitter
        return {"countdown": get_exponential_backoff_interval(first, retries, most, jitter)}

    def __reduce__(self) -> tuple[Any, ...]:
        return _task_named, (self.name,)

    def __repr__(self) -> str:
        return f"<@task: {getattr(self, 'name', type(self).__qualname__)}>"


def _task_named(name: str) -> Task:
    return current.app().tasks[name]
