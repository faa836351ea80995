"""How each database spells the few constructs that SQLAlchemy does not cover.

Each method takes SQL that is already rendered, and gives SQL. `sql.py` has the constructs.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from sqlalchemy.sql.compiler import SQLCompiler

# On a small table MySQL prefers a scan, which waits for the locks of unrelated rows.
BY_PRIMARY_KEY = "FORCE INDEX (PRIMARY)"
# Text in the collation of our tables, as MariaDB and as MySQL name it. In any other, MariaDB would
# take "Mail" for "mail" as it caches a subquery, and early MySQL 8.0 would refuse to compare it.
MYSQL_NAME = (
    "VARCHAR(255) CHARACTER SET utf8mb4 "
    "/*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */"
)


class Syntax:
    clock: str  # the server's time, in seconds since 1970

    def among(self, column: str, values: str) -> str:
        raise NotImplementedError

    def pattern_of(self, part: str) -> str:
        """The value with which `contains` finds this text."""
        raise NotImplementedError

    def contains(self, column: str, pattern: str) -> str:
        raise NotImplementedError

    def text_before(self, column: str, mark: str) -> str:
        raise NotImplementedError

    def upsert(self, insert: str, keys: Sequence[str], replace: Sequence[str]) -> str:
        changes = ", ".join(f"{name} = excluded.{name}" for name in replace)
        return f"{insert} ON CONFLICT ({', '.join(keys)}) DO UPDATE SET {changes}"

    def equal_in_index_order(self, column: str, value: str) -> str:
        return f"{column} = {value}"  # Given BETWEEN, MariaDB sorts all the rows that are equal.

    def delete_by_key(self, table: str, key: str, keys: str, where: str, is_number: bool) -> str:
        return f"DELETE FROM {table} WHERE {self.among(key, keys)} AND {where}"


class SQLiteSyntax(Syntax):
    clock = "0"  # There is one machine, so the `clock` parameter carries the whole time.

    def among(self, column: str, values: str) -> str:
        return f"{column} IN (SELECT value FROM json_each({values}))"

    def pattern_of(self, part: str) -> str:
        # LIKE and lower() know the cases of ASCII letters only.
        sets = (f"[{cases}]" if cases[1:] or cases in "*?[" else cases for cases in _cases(part))
        return f"*{''.join(sets)}*"

    def contains(self, column: str, pattern: str) -> str:
        return f"({column} GLOB {pattern})"

    def text_before(self, column: str, mark: str) -> str:
        return f"substr({column}, 1, coalesce(nullif(instr({column}, {mark}), 0) - 1, 2147483647))"


class PostgreSQLSyntax(Syntax):
    clock = "date_part('epoch', statement_timestamp())"

    def among(self, column: str, values: str) -> str:
        return f"{column} = ANY({values})"

    def pattern_of(self, part: str) -> str:
        # So do ILIKE and lower() here, in the C locale.
        return "".join(f"(?:{'|'.join(map(re.escape, cases))})" for cases in _cases(part))

    def contains(self, column: str, pattern: str) -> str:
        return f"({column} ~ {pattern})"

    def text_before(self, column: str, mark: str) -> str:
        return f"split_part({column}, {mark}, 1)"

    def equal_in_index_order(self, column: str, value: str) -> str:
        # Given `=`, PostgreSQL sees that the order is by id alone, and walks the whole table by id.
        return f"{column} BETWEEN {value} AND {value}"


class MySQLSyntax(Syntax):
    clock = "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) / 1e6)"

    def among(self, column: str, values: str) -> str:
        return f"{column} IN {values}"

    def pattern_of(self, part: str) -> str:
        return part

    def contains(self, column: str, pattern: str) -> str:
        # By way of upper case, in which the two forms of sigma are one.
        return f"(INSTR(UPPER({column}), UPPER({pattern})) > 0)"

    def text_before(self, column: str, mark: str) -> str:
        return f"SUBSTRING_INDEX({column}, {mark}, 1)"

    def upsert(self, insert: str, keys: Sequence[str], replace: Sequence[str]) -> str:
        changes = ", ".join(f"{name} = VALUES({name})" for name in replace)
        return f"{insert} ON DUPLICATE KEY UPDATE {changes}"

    def delete_by_key(self, table: str, key: str, keys: str, where: str, is_number: bool) -> str:
        # A DELETE scans a small table even under FORCE INDEX. A join looks each key up.
        kind = "BIGINT" if is_number else MYSQL_NAME
        listed = f"JSON_TABLE(JSON_ARRAY{keys}, '$[*]' COLUMNS (item {kind} PATH '$')) AS listed"
        join = f"STRAIGHT_JOIN {table} {BY_PRIMARY_KEY} ON {key} = listed.item"
        return f"DELETE {table} FROM {listed} {join} WHERE {where}"


def _cases(text: str) -> Iterator[str]:
    """For each character, all of its cases."""
    for letter in text:
        upper = letter.upper()
        forms = {letter, upper, letter.lower(), upper.lower(), "ς" if upper == "Σ" else letter}
        yield "".join(sorted(form for form in forms if len(form) == 1))


_BY_NAME = {"sqlite": SQLiteSyntax(), "postgresql": PostgreSQLSyntax(), "mysql": MySQLSyntax()}


def syntax_of(compiler: SQLCompiler) -> Syntax:
    return _BY_NAME[compiler.dialect.name]
