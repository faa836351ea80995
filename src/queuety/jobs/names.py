"""The names that stored rows use for classes and functions, and the way back from them."""

from __future__ import annotations

import sys
from collections.abc import Collection
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from typing import Any

from queuety.errors import OptionError, UnknownHandler


def import_name(target: Any) -> str:
    """`module.QualName`, as another process would import it."""
    return f"{module_name(target.__module__)}.{target.__qualname__}"


def importable_name(what: str, target: Any) -> str:
    """`import_name`, for a class or function that a worker can only find by importing it."""
    qualname = getattr(target, "__qualname__", None)
    if not callable(target) or qualname is None or "<" in qualname:
        raise OptionError(
            f"{what} must be a class or function at the top level of a module, "
            f"so that a worker can import it, not {qualname or target!r}"
        )
    return import_name(target)


def module_name(name: str) -> str:
    """The name itself, except that a script gets the name it has when imported."""
    if name not in ("__main__", "__mp_main__"):
        return name
    script = sys.modules[name]
    if script.__spec__ is not None:
        return script.__spec__.name
    if not getattr(script, "__file__", None):
        return name
    path = Path(str(script.__file__)).resolve()
    packages = takewhile(lambda folder: (folder / "__init__.py").exists(), path.parents)
    return ".".join([*reversed([package.name for package in packages]), path.stem])


def load(name: str, roots: Collection[str]) -> Any:
    """What `name` stands for. Only modules below the top-level packages `roots` are imported."""
    parts = name.split(".")
    if not all(part.isidentifier() for part in parts[1:]) or "__main__" in parts[1:]:
        raise UnknownHandler(f"no job class or handler is named {name!r}")
    for split in range(len(parts) - 1, 0, -1):
        if (target := _module(".".join(parts[:split]), roots)) is not None:
            for attribute in parts[split:]:
                target = getattr(target, attribute, None)
            if target is not None:
                return target
    raise UnknownHandler(f"no job class or handler is named {name!r}")


def _module(name: str, roots: Collection[str]) -> Any:
    if name == module_name("__main__"):
        return sys.modules["__main__"]
    if name.partition(".")[0] not in roots:
        return sys.modules.get(name)
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if error.name and f"{name}.".startswith(f"{error.name}."):
            return None
        raise
