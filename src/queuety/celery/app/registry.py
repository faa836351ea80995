"""Tasks as they were declared, and the instances that each app makes of them."""

from __future__ import annotations

import inspect
import pkgutil
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from queuety import OptionError
from queuety.celery.app.task import Task
from queuety.celery.exceptions import NotRegistered
from queuety.celery.runtime import current, jobs, messages
from queuety.celery.runtime.proxy import Proxy
from queuety.celery.runtime.vocabulary import check_attributes
from queuety.jobs.names import module_name

if TYPE_CHECKING:
    from queuety.celery.app.base import Celery


class _Declaration(NamedTuple):
    build: Callable[[Celery], Task]
    job_class: type  # kept alive here, since job classes are registered weakly


_declared: dict[str, _Declaration] = {}  # as in Celery, every app has every task


def declare(function: Callable[..., Any], options: Mapping[str, Any], app: Celery | None) -> Any:
    """The task is built at its first use, since its app and base class may not be set up yet."""
    if not callable(function):
        raise OptionError(f"a task is a function, not {function!r}: give its options as keywords")
    attributes = {key: value for key, value in options.items() if key not in ("shared", "lazy")}
    name = attributes.pop("name", None) or f"{module_name(function.__module__)}.{function.__name__}"
    is_bound, base = attributes.pop("bind", False), attributes.pop("base", None)
    check_attributes(name, attributes)
    messages.rate_limit_of(name, attributes.get("rate_limit"))
    if inspect.iscoroutinefunction(function):
        raise OptionError(f"{name} is an async def, which Celery cannot run: write it as a @job")
    about = {"__module__": function.__module__, "__doc__": function.__doc__}
    names = {"__name__": function.__name__, "__qualname__": function.__name__}

    def build(owner: Celery) -> Task:
        run = function if is_bound else staticmethod(function)
        body = {**about, "name": name, "run": run, "__wrapped__": run, "_is_bound": is_bound}
        parent = pkgutil.resolve_name(base) if isinstance(base, str) else base or owner.Task
        task: Task = type(function.__name__, (parent,), body | attributes)()
        vars(task).update(names)
        return task

    return _add(name, function.__module__, build, app, **about, **names)


def declare_instance(task: Task, app: Celery) -> None:
    cls = type(task)
    task.name = getattr(task, "name", None) or f"{module_name(cls.__module__)}.{cls.__name__}"
    _add(task.name, cls.__module__, lambda _: task, app)


def _add(
    name: str, module: str, build: Callable[[Celery], Task], app: Celery | None, **known: object
) -> Proxy:
    def find() -> Task:
        return (app or current.app()).tasks[name]

    proxy = Proxy(find, _task_name=name, **known)
    _declared[name] = _Declaration(build, jobs.job_class(name, module, proxy))
    return proxy


class Tasks(Mapping[str, Task]):
    """`app.tasks`: each task, by name."""

    def __init__(self, app: Celery) -> None:
        self._app = app
        self._built: dict[str, tuple[_Declaration, Task]] = {}

    def register(self, task: Task | type[Task]) -> Task:
        """Add a task that is written as a class with a `run` method."""
        instance = task() if isinstance(task, type) else task
        declare_instance(instance, self._app)
        return self[instance.name]

    def __getitem__(self, name: str) -> Task:
        if (declaration := _declared.get(name)) is None:
            raise NotRegistered(name)
        if name not in self._built or self._built[name][0] is not declaration:
            task = declaration.build(self._app)
            task._join(self._app)
            self._built[name] = declaration, task
        return self._built[name][1]

    def __iter__(self) -> Iterator[str]:
        return iter(list(_declared))

    def __len__(self) -> int:
        return len(_declared)
