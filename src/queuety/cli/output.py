"""Reports as a table, JSON or CSV. Whatever users wrote comes out as text, in each of them."""

from __future__ import annotations

import csv
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from enum import Enum, IntEnum
from typing import Any

import click
from msgspec import Struct
from msgspec.structs import asdict
from rich.cells import cell_len

from queuety.cli.text import visible

_WIDEST_CELL = 200
_FORMULA_STARTS = ("=", "+", "-", "@")

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json", "csv"], case_sensitive=False),
    default="table",
    show_default=True,
    help="How to print the report.",
)


def say(message: str) -> None:
    click.echo(visible(message, keep="\n"))


def show_rows(
    rows: Iterable[object], columns: Sequence[str], output_format: str, *, empty: str = "None."
) -> None:
    """Print records or dicts. JSON has every field; a table and CSV have `columns`."""
    records = [fields_of(row) for row in rows]
    if output_format == "json":
        _show_json(records)
    elif output_format == "csv":
        _show_csv(records, columns)
    else:
        click.echo(table(records, columns) if records else empty)


def show_record(record: object, output_format: str) -> None:
    """Print one record or dict, whole."""
    values = fields_of(record)
    if output_format == "json":
        _show_json(values)
    elif output_format == "csv":
        _show_csv([values], list(values))
    else:
        width = max(map(len, values))
        for name, value in values.items():
            if value is not None:
                say(f"{name.replace('_', ' '):{width}}  {visible(_text(value))}")


def table(records: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> str:
    """One line to a row, never wrapped, so that it can go through grep."""
    rows = [[name.replace("_", " ").upper() for name in columns]]
    rows += [[_cell(record[name]) for name in columns] for record in records]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    )


def _cell(value: object) -> str:
    text = _text(value)
    return visible(text if len(text) <= _WIDEST_CELL else f"{text[:_WIDEST_CELL]}...") or "-"


def _show_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, default=_for_json))


def _show_csv(records: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_for_csv(record[name]) for name in columns] for record in records)


def fields_of(record: object) -> Mapping[str, Any]:
    if isinstance(record, Mapping):
        return record
    assert isinstance(record, Struct)
    return asdict(record)


def _for_json(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    return asdict(value) if isinstance(value, Struct) else str(value)


def _for_csv(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, float):
        return str(value).removesuffix(".0")  # unlike a table's, not rounded
    text = visible(_text(value), keep="\n")
    # A spreadsheet would run it; after an apostrophe it is text.
    is_formula = isinstance(value, str) and text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if is_formula else text


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case IntEnum():
            return value.name.lower()
        case Enum():
            return str(value.value)
        case datetime():
            return f"{value:%Y-%m-%d %H:%M:%S %Z}"
        case float():
            return str(round(value, 3)).removesuffix(".0")
        case str() | int():
            return str(value)
    return json.dumps(value, ensure_ascii=False, default=_for_json)
