"""Statements are compiled once and run on the driver's own cursor, ours or a caller's."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
from sqlalchemy import ARRAY, ClauseElement, Dialect
from sqlalchemy.sql.compiler import SQLCompiler

from queuety.store.schema.tables.columns import DEFAULT_PREFIX


@dataclass(frozen=True, slots=True)
class Compiled:
    text: str
    constants: dict[str, Any]
    lists: tuple[str, ...]
    positions: list[str] | None


class Compiler:
    def __init__(self, dialect: Dialect, prefix: str) -> None:
        self.dialect = dialect
        self._prefix = prefix
        self._cache: WeakKeyDictionary[ClauseElement, Compiled] = WeakKeyDictionary()
        self._lists_as_json = dialect.name == "sqlite"

    def compile(self, statement: ClauseElement, names: dict[str, Any]) -> Compiled:
        """A bare INSERT or UPDATE writes the columns in `names`, as given on its first use."""
        compiled = self._cache.get(statement)
        if compiled is None:
            compiled = self._cache[statement] = self._compile(statement, names)
        return compiled

    def bind(self, compiled: Compiled, values: dict[str, Any]) -> Any:
        if compiled.constants:
            values.update(compiled.constants)
        if self._lists_as_json:
            for name in compiled.lists:
                values[name] = msgspec.json.encode(values[name]).decode()
        return values if compiled.positions is None else [values[n] for n in compiled.positions]

    def rename(self, text: str) -> str:
        """Values are always parameters, so the prefix can only be part of a name of ours."""
        return text.replace(DEFAULT_PREFIX, self._prefix)

    def _compile(self, statement: ClauseElement, names: dict[str, Any]) -> Compiled:
        columns = getattr(getattr(statement, "table", None), "c", ())
        keys = [name for name in names if name in columns]
        compiled = statement.compile(dialect=self.dialect, column_keys=keys)
        assert isinstance(compiled, SQLCompiler)
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        return Compiled(
            text=self.rename(compiled.string),
            constants={n: _plain(bind.value) for n, bind in binds.items() if not bind.required},
            lists=tuple(name for name, bind in binds.items() if isinstance(bind.type, ARRAY)),
            positions=compiled.positiontup,
        )


def _plain(value: object) -> object:
    return int(value) if isinstance(value, int) else value  # drivers differ over enums
