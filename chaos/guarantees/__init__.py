"""One module for each guarantee, with its jobs, its part of the producer, its rules and its breaks.

Workers import these modules, so they must stay quick to import. A break imports what it patches
only when it is called.
"""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from importlib import import_module
from unittest.mock import patch

from chaos.guarantee import Guarantee, Kind

VARIABLE = "CHAOS_GUARANTEES"
# These use only the API of 0.1.0, so its workers can import them.
FIRST_RELEASE = (
    "delivery",
    "ordering",
    "limits",
    "budgets",
    "unique",
    "cancellation",
    "schedules",
)
ALL = (
    *FIRST_RELEASE,
    "bulk_actions",
    "poison",
    "debounce",
    "sequences",
    "expiry",
    "holds",
    "chunks",
    "fairness",
    "streams",
    "durable_functions",
)


def only(names: Iterable[str]) -> AbstractContextManager[object]:
    """Narrow the work and the rules, here and in the processes that are started meanwhile."""
    return patch.dict(os.environ, {VARIABLE: ",".join(names)})


def chosen() -> list[Guarantee]:
    names = os.environ[VARIABLE].split(",") if VARIABLE in os.environ else ALL
    return [named(name) for name in names]


def named(name: str) -> Guarantee:
    guarantee: Guarantee = import_module(f"{__name__}.{name}").GUARANTEE
    return guarantee


def kinds() -> dict[str, Kind]:
    return {name: kind for guarantee in chosen() for name, kind in guarantee.kinds.items()}
