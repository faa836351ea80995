"""Every version of the schema. A file here never changes once it is released.

Version 1 is frozen as SQL for each database. Each later one is a module, `vNNN_subject.py`, whose
`STEPS` only add. It is found by its name, so nothing lists it.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from importlib.resources import files
from pkgutil import iter_modules
from typing import NamedTuple

from queuety.store.schema.steps import Step


class Migration(NamedTuple):
    version: int
    name: str  # what the database records
    steps: list[Step]


@cache
def migrations() -> list[Migration]:
    """Those after version 1, in order."""
    return [
        Migration(int(name[1:4]), name, import_module(f"{__name__}.{name}").STEPS)
        for name in sorted(module.name for module in iter_modules(__path__))
    ]


def version_1(kind: str) -> list[str]:
    """The statements that made the tables of the first release, on one kind of database."""
    script = files(__name__).joinpath(f"v001_{kind}.sql").read_text()
    return [statement.strip() for statement in script.split(";")[:-1]]
