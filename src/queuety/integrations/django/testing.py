"""What we need to know of Django's test runner, and of pytest-django."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from django.core.exceptions import SynchronousOnlyOperation
from django.core.management.color import no_style


def is_under_way() -> bool:
    return hasattr(sys.modules.get("django.core.mail"), "outbox")  # only tests have one


def needs_lending(database: Any) -> bool:
    # Our own connection would put a SQLite file in WAL mode, which --parallel cannot copy.
    if database.vendor == "sqlite":
        return is_under_way()
    return any(block._from_testcase for block in database.atomic_blocks[:1])


def check_access(database: Any) -> None:
    """A test with no database would reach the real one. Django refuses that, so ask it."""
    if threading.current_thread() is threading.main_thread():
        with suppress(SynchronousOnlyOperation):
            database.cursor().close()


def before_dropping_or_cloning(database: Any, hang_up: Callable[[], None]) -> None:
    """PostgreSQL does neither to a database with connections, and Django sends no signal."""

    def call(original: Callable[..., object], *args: object, **kwargs: object) -> object:
        hang_up()
        return original(*args, **kwargs)

    for name in ("destroy_test_db", "clone_test_db"):
        setattr(database.creation, name, partial(call, getattr(database.creation, name)))


def empty_tables(database: Any, prefix: str) -> None:
    """Django empties only the tables of models."""
    names = set(database.introspection.table_names()) - set(
        database.introspection.django_table_names()
    )
    prefix = prefix.lower()
    tables = [
        name
        for name in names
        if name.lower().startswith(prefix) and name[len(prefix) :] != "schema"
    ]
    database.ops.execute_sql_flush(database.ops.sql_flush(no_style(), tables))
