import inspect
from importlib import import_module

from queuety.celery.runtime.proxy import Proxy
from queuety.config.settings import SettingKeywords, Settings
from tests.proof.public_api import CELERY_MODULES, MODULES, UNEXPORTED


def public_objects():
    modules = [import_module(f"queuety{suffix}") for suffix in MODULES]
    modules += [import_module(f"queuety.celery{suffix}") for suffix in CELERY_MODULES]
    exported = [getattr(module, name) for module in modules for name in module.__all__]
    exported = [value for value in exported if type(value) is not Proxy]  # as `current_app` is
    for value in [*exported, *UNEXPORTED.values()]:
        yield value
        for base in getattr(value, "__mro__", ()):
            for name, member in vars(base).items():
                function = getattr(member, "fget", getattr(member, "__func__", member))
                is_ours = inspect.isfunction(function) and function.__module__.startswith("queuety")
                if is_ours and not name.startswith("_"):
                    yield function


def has_docstring(value):
    text = vars(value).get("__doc__") if inspect.isclass(value) else value.__doc__
    return bool(text) and not text.startswith(f"{value.__name__}(")  # as a dataclass makes up


def test_every_public_name_has_a_docstring():
    found = list(public_objects())
    assert len(found) > 250
    assert sorted({value.__qualname__ for value in found if not has_docstring(value)}) == []


def test_every_setting_is_a_typed_keyword():
    assert tuple(SettingKeywords.__annotations__) == Settings.__struct_fields__
