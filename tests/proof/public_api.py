"""Lists what is public, one promise a line. `python -m tests.proof.public_api` saves the list."""

import ast
import builtins
import inspect
import re
from enum import Enum
from importlib import import_module
from pathlib import Path
from types import FunctionType

import click
import msgspec

import queuety.middleware
from queuety.app.embedded_worker import Worker
from queuety.celery.app import base as celery_app
from queuety.celery.app.registry import Tasks
from queuety.celery.runtime.tracing import ExceptionInfo
from queuety.cli.main import queuety as root_command
from queuety.config.settings import Settings
from queuety.dashboard.routes import create_site
from queuety.dispatch.chain import HeadlessChain
from queuety.dispatch.function import JobFunction
from queuety.dispatch.pending import ConditionalJob
from queuety.events.listeners import EVENTS
from queuety.jobs import options
from queuety.workflows.durable.function import DurableFunction, PendingRun

SNAPSHOT = Path(__file__).with_suffix(".txt")
SOURCE = Path(queuety.__file__).parent
CELERY_MODULES = (
    *("", ".result", ".schedules", ".utils.log", ".utils.time"),
    *(".app.log", ".app.task", ".canvas", ".contrib.django.task"),
)
MODULES = ("", ".middleware", ".testing", ".dashboard", ".integrations.opentelemetry")
UNEXPORTED = {
    "app.worker()": Worker,
    "Job.with_chain()": HeadlessChain,
    "Job.pending_if()": ConditionalJob,
    "@job": JobFunction,
    "@durable": DurableFunction,
    "@durable.pending()": PendingRun,
}
CELERY_UNEXPORTED = {
    "Celery.conf": celery_app.Settings,
    "Celery.control": celery_app._Control,
    "Celery.loader": celery_app._Loader,
    "Celery.tasks": Tasks,
    "einfo": ExceptionInfo,
}
# Queuety itself makes the instances of other classes, so their constructors are no promise.
CONSTRUCTED = {"Queuety", "Backoff", "Bury", "Defer", "Retry", "Clock", *queuety.middleware.__all__}
INTERNAL = {"Backoff.after", "Backoff.parse", "DispatchedJob.is_a"}  # for Queuety's own modules
PROTOCOLS = {"__enter__", "__aenter__", "__await__", "__iter__"}
CELERY_PROTOCOLS = {*PROTOCOLS, "__call__", "__or__", "__len__", "__getitem__", "__setitem__"}


def promises():
    yield from python_names()
    yield from settings()
    yield from (f"event {event}" for event in EVENTS)
    yield from integrations()
    yield from celery_names()
    yield from commands("$ queuety", root_command)
    for route in create_site().routes:
        methods = getattr(route, "methods", set()) - {"HEAD"}
        yield from (f"dashboard {method} {route.path}" for method in methods)


def python_names():
    for module in (import_module(f"queuety{suffix}") for suffix in MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield from (
                describe_class(path, value) if inspect.isclass(value) else [call(path, value)]
            )
    for path, cls in UNEXPORTED.items():
        yield from members(path, cls)


def describe_class(path, cls):
    yield call(path, cls) if cls.__name__ in CONSTRUCTED else path
    if issubclass(cls, BaseException | Enum):
        for base in cls.__mro__[1:-1]:
            if hasattr(builtins, base.__name__) or base.__name__ in queuety.__all__:
                yield f"{path} is a kind of {base.__name__}"
    if issubclass(cls, Enum):
        yield from (f"{path}.{member.name} = {member.value!r}" for member in cls)
    else:
        yield from members(path, cls)


def members(path, cls, protocols=PROTOCOLS):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("queuety")]
    for name in sorted({name for base in ours for name in declared_by(base, protocols)}):
        value = inspect.getattr_static(cls, name, None)
        value = getattr(value, "__func__", value)
        yield call(f"{path}.{name}", value) if inspect.isfunction(value) else f"{path}.{name}"


def declared_by(cls, protocols):
    """From the source too, for instances' attributes and what only type checkers see."""
    assigned = r"self\.(\w+)(?=(?::.+|(?:, self\.\w+)*) = )"
    found = re.findall(rf"{assigned}|def (\w+)\(self\b", inspect.getsource(cls))
    names = {*vars(cls), *inspect.get_annotations(cls), *map("".join, found)}
    names = {name for name in names if f"{cls.__name__}.{name}" not in INTERNAL}
    return {name for name in names if not name.startswith("_") or name in protocols}


def call(path, function):
    """With no annotations, which name private aliases. tests/typing looks after those."""
    parameters = []
    for given in inspect.signature(function).parameters.values():
        unpacked = re.fullmatch(r"Unpack\[(\w+)]", str(given.annotation))
        if unpacked and unpacked[1] != "SettingKeywords":  # settings have lines of their own
            typed = inspect.unwrap(function.__init__ if inspect.isclass(function) else function)
            keywords = (vars(options) | typed.__globals__)[unpacked[1]].__annotations__
            parameters += [inspect.Parameter(k, given.KEYWORD_ONLY, default=...) for k in keywords]
        elif given.name not in ("self", "cls"):
            parameters.append(given.replace(annotation=given.empty, default=plain(given.default)))
    signature = str(inspect.Signature(parameters)).replace("=Ellipsis", "=...")
    return f"{'await ' * inspect.iscoroutinefunction(function)}{path}{signature}"


def plain(default):
    is_literal = type(default) in (type(None), bool, int, float, str) or default in ((), {})
    return default if is_literal or default is inspect.Parameter.empty else ...


def settings():
    for field in msgspec.structs.fields(Settings):
        default = plain(field.default)
        yield f"setting {field.name}" + ("" if default is ... else f" = {default!r}")


def integrations():
    """Read, not imported: these need a Django project, a newer Django, or another extra."""
    files = {"django": "django/__init__.py", "django.tasks": "django/tasks.py"}
    for module, file in (files | {"sentry": "sentry.py"}).items():
        [names] = find(r"__all__ = (.+)", f"integrations/{file}")
        yield from (f"queuety.integrations.{module}.{name}" for name in ast.literal_eval(names))
    metric = r'(?:"queuety_|(?:Counter|Histogram)\(\s*")(\w+)'
    yield from (f"metric queuety_{name}" for name in find(metric, "worker/prometheus.py"))
    for name in find(r'(?:@pytest.fixture\ndef |addini\(")(\w+)', "testing/plugin.py"):
        yield f"pytest {name}"


def celery_names():
    """A class that has two names is described under the first."""
    described = set()
    for suffix in (*CELERY_MODULES, ".exceptions", ".signals", ".states"):
        module = import_module(f"queuety.celery{suffix}")
        for name in getattr(module, "__all__", None) or assigned_in(module):
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield path
            if type(value) is FunctionType:  # `inspect` would make a proxy look for its object
                yield call(path, value)
            elif issubclass(type(value), type) and value not in described:
                described.add(value)
                yield from describe_celery_class(path, value)
    for path, cls in CELERY_UNEXPORTED.items():
        yield from members(f"celery {path}", cls, CELERY_PROTOCOLS)


def assigned_in(module):
    names = re.findall(r"^(?:class )?([A-Za-z]\w*)(?:\(|:| =)", inspect.getsource(module), re.M)
    return [name for name in names if name not in ("Receiver", "logger")]


def describe_celery_class(path, cls):
    if not cls.__module__.startswith("queuety.celery"):  # an alias of one of Queuety's errors
        yield f"{path} is queuety.{cls.__name__}"
        return
    if getattr(cls.__init__, "__module__", "").startswith("queuety"):
        yield call(path, cls.__init__)
    for base in cls.__mro__[1:-1]:
        if base.__name__ not in ("ABC", "AppHolder", "_Composite"):
            yield f"{path} is a kind of {base.__name__}"
    yield from members(path, cls, CELERY_PROTOCOLS)


def find(pattern, file):
    return sorted(set(re.findall(pattern, (SOURCE / file).read_text())))


def commands(path, command):
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    yield " ".join([path, *(each.make_metavar(click.Context(command)) for each in arguments)])
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden:
            values = getattr(option.type, "choices", [""] if option.is_flag else ["VALUE"])
            for flag in option.opts + option.secondary_opts:
                yield from (f"{path} {flag} {value}".strip() for value in values)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in sorted(command.list_commands(context)):
            yield from commands(f"{path} {name}", command.get_command(context, name))


if __name__ == "__main__":
    SNAPSHOT.write_text("".join(f"{line}\n" for line in promises()))
    print(f"Wrote {SNAPSHOT}")
