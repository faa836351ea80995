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

from queuety import ConfigurationError


def is_under_way() -> bool:
    # Not `mail.outbox`, which the locmem email backend makes outside tests too.
    state = getattr(sys.modules.get("django.test.utils"), "_TestState", None)
    return hasattr(state, "saved_data")


def needs_shared_connection(database: Any) -> bool:
    # Our own connection would put a SQLite file in WAL mode, which --parallel cannot copy.
    if database.vendor == "sqlite":
        return is_under_way()
    return _will_roll_back(database)


def _will_roll_back(database: Any) -> bool:
    return any(block._from_testcase for block in database.atomic_blocks[:1])


def check_access(database: Any, real_name: object) -> None:
    """If no test asks for a database, Django makes none, and its settings lead to the real one."""
    if threading.current_thread() is threading.main_thread():
        with suppress(SynchronousOnlyOperation):
            database.cursor().close()  # so that Django raises its own, familiar error
    given = database.settings_dict
    is_in_memory = database.vendor == "sqlite" and database.is_in_memory_db()
    is_real = given["NAME"] == real_name != given["TEST"]["NAME"] and not is_in_memory
    if is_real and not _will_roll_back(database):
        raise ConfigurationError(
            f"this test would use the real queue, since Django made no test database for "
            f"{database.alias!r}: use a TestCase, pytest's django_db mark, or app.fake(). "
            "If that database is meant for tests, give its name as its TEST NAME too"
        )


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
        if name.lower().startswith(prefix) and name[len(prefix) :] not in ("schema", "migrations")
    ]
    database.ops.execute_sql_flush(database.ops.sql_flush(no_style(), tables))
