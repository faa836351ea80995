"""Signatures, and the chains, groups and chords made of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self

from queuety.celery.runtime import current
from queuety.celery.utils import uuid

if TYPE_CHECKING:
    from queuety.celery.app.base import Celery

__all__ = ["Signature", "chain", "chord", "group", "maybe_signature", "signature"]


def _item(key: str, doc: str) -> Any:
    def read(signature: Signature) -> Any:
        return signature[key]

    read.__doc__ = doc
    return property(read, lambda self, value: self.update({key: value}))


class Signature(dict[str, Any]):
    """A call to make later. It is a dict, so that it can be a task's argument."""

    task = name = _item("task", "The task's name.")
    args = _item("args", "They follow any that it is called with.")
    kwargs = _item("kwargs", "Its keyword arguments.")
    options = _item("options", "Those of `apply_async`.")
    immutable = _item("immutable", "Whether it takes no further arguments.")

    def __init__(
        self,
        task: Any,
        args: Iterable[Any] | None = None,
        kwargs: Mapping[str, Any] | None = None,
        options: Mapping[str, Any] | None = None,
        immutable: bool = False,
        app: Celery | None = None,
        **more_options: Any,
    ) -> None:
        self._app = app
        if isinstance(task, dict):
            super().__init__(task)
            return
        super().__init__(
            task=getattr(task, "_task_name", task),
            args=tuple(args or ()),
            kwargs=dict(kwargs or {}),
            options={**(options or {}), **more_options},
            subtask_type=None,
            immutable=immutable,
        )

    @property
    def app(self) -> Celery:
        """The app that sends it."""
        return self._app or current.app()

    @property
    def id(self) -> str | None:
        """The id that it will be sent with, if it has been given one."""
        task_id: str | None = self.options.get("task_id")
        return task_id

    @classmethod
    def from_dict(cls, fields: dict[str, Any], app: Celery | None = None) -> Signature:
        """From the dict that a signature became on its way to a worker."""
        return signature(fields, app=app)

    def freeze(self, _id: str | None = None) -> Any:
        """Choose its id now, and give the result that it will have."""
        self.options["task_id"] = self.id or _id or uuid()
        return self.app.AsyncResult(self.options["task_id"])

    def clone(self, args: Iterable[Any] | None = None, kwargs: Any = None, **options: Any) -> Self:
        """A copy, with `args` before its own, and with these keywords and options."""
        copy = dict.__new__(type(self))
        copy._app = self._app
        copy.update(self, options={**self.options, **options}, kwargs=dict(self.kwargs))
        if not self.immutable:
            copy.update(args=(*(args or ()), *self.args), kwargs={**self.kwargs, **(kwargs or {})})
        return copy

    def set(self, immutable: bool | None = None, **options: Any) -> Self:
        """Give it these options."""
        self.immutable = self.immutable if immutable is None else immutable
        self.options.update(options)
        return self

    def link(self, callback: Signature) -> Signature:
        """Send `callback` with the result, if this succeeds."""
        self.options["link"] = [*listed(self.options.get("link")), callback]
        return callback

    def link_error(self, errback: Signature) -> Signature:
        """Send `errback` if this fails."""
        self.options["link_error"] = [*listed(self.options.get("link_error")), errback]
        return errback

    def on_error(self, errback: Signature) -> Self:
        """`link_error`, but it gives this signature."""
        self.link_error(errback)
        return self

    def delay(self, /, *args: Any, **kwargs: Any) -> Any:
        """Send it, with these arguments too."""
        return self.apply_async(args, kwargs)

    def apply_async(self, args: Any = None, kwargs: Any = None, **options: Any) -> Any:
        """Send it, with these arguments and options too."""
        call = self.clone(args, kwargs, **options)
        if task := self.app.tasks.get(self.task):
            return task.apply_async(call.args, call.kwargs, **call.options)
        return self.app.send_task(self.task, call.args, call.kwargs, **call.options)

    def apply(self, args: Any = None, kwargs: Any = None, **options: Any) -> Any:
        """Run it here and now."""
        call = self.clone(args, kwargs, **options)
        return self.app.tasks[self.task].apply(call.args, call.kwargs, **call.options)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        call = self.clone(args, kwargs)
        return self.app.tasks[self.task](*call.args, **call.kwargs)

    def __or__(self, other: Any) -> Signature:  # type: ignore[override]
        return chain(self, other)

    def __ior__(self, other: Any) -> Signature:  # type: ignore[override]
        return self.__or__(other)  # and not a dict's update

    def __reduce__(self) -> tuple[Any, ...]:
        return signature, (dict(self),)

    def __repr__(self) -> str:
        keywords = (f"{name}={value!r}" for name, value in self.kwargs.items())
        return f"{self.task}({', '.join([*map(repr, self.args), *keywords])})"


class _Composite(Signature):
    tasks = _item("tasks", "The signatures that it is made of.")

    def __init__(self, *tasks: Any, app: Celery | None = None, **options: Any) -> None:
        if len(tasks) == 1 and not isinstance(tasks[0], dict):
            tasks = tuple(tasks[0])  # one list or generator
        members = [signature(each) for each in tasks]
        app = app or next((each._app for each in members), None)
        super().__init__(f"celery.{type(self).__name__}", options=options, app=app)
        self.update(subtask_type=type(self).__name__, tasks=members)

    def apply_async(self, args: Any = None, kwargs: Any = None, **options: Any) -> Any:
        """Send it. The arguments and options go to the tasks that start first."""
        from queuety.celery.runtime import canvases

        return canvases.start(self.app, self.clone(args, kwargs, **options))

    def apply(self, args: Any = None, kwargs: Any = None, **options: Any) -> Any:
        """Run it here and now."""
        from queuety.celery.runtime import canvases

        throw = options.pop("throw", None)
        return canvases.apply(self.app, self.clone(args, kwargs, **options), throw)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.apply_async(args, kwargs)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.tasks))})"


class chain(_Composite):
    """Tasks that run in turn. Each gets the result of the one before."""

    def __or__(self, other: Any) -> Signature:  # type: ignore[override]
        is_bare = not (self.options or self.args or self.kwargs or self.immutable)
        if not (isinstance(other, Signature) and is_bare):
            return super().__or__(other)
        return chain(*self.tasks, other)  # flat, however long it grows


class group(_Composite):
    """Tasks that run side by side. Its result lists theirs."""

    def freeze(self, _id: str | None = None) -> Any:
        """Choose its tasks' ids now, and give the result that it will have."""
        from queuety.celery.result import GroupResult

        return GroupResult(super().freeze(_id).id, [each.freeze() for each in self.tasks])

    def __call__(self, /, *args: Any, **options: Any) -> Any:
        return self.apply_async(args, **options)

    def __len__(self) -> int:
        return len(self.tasks)


class chord(_Composite):
    """A group, and then a body that gets the list of its results."""

    def __init__(self, header: Any, body: Signature | None = None, **options: Any) -> None:
        header = header if isinstance(header, group) else group(header)
        super().__init__([header] if body is None else [header, body], **options)

    def __call__(self, /, body: Signature | None = None, **options: Any) -> Any:
        whole = self.clone()
        whole.tasks = self.tasks if body is None else [self.tasks[0], body]
        return whole.apply_async(**options)


def signature(task: Any, *args: Any, **options: Any) -> Signature:
    """For a task or its name, or from the dict that a signature became on its way to a worker."""
    if isinstance(task, Signature):
        return task
    if not isinstance(task, dict):
        if not isinstance(task, str) and not hasattr(task, "_task_name"):
            raise TypeError(f"expected a signature, such as add.s(1, 2), not {task!r}")
        return Signature(task, *args, **options)
    kinds = {cls.__name__: cls for cls in (chain, group, chord)}
    restored: Signature = dict.__new__(kinds.get(task.get("subtask_type", ""), Signature))
    restored._app = options.get("app")
    restored.update(Signature(task["task"]), **task)
    if "tasks" in task:
        restored["tasks"] = [signature(each) for each in task["tasks"]]
    return restored


def maybe_signature(task: Any, app: Celery | None = None) -> Signature | None:
    """`signature`, but None stays None."""
    return None if task is None else signature(task, app=app)


def listed(signatures: Any) -> list[Signature]:
    """`link` and `link_error` take one or several."""
    several = signatures if isinstance(signatures, list | tuple) else [signatures]
    return [signature(each) for each in several if each is not None]
