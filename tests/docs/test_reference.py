"""The reference pages name all that the product has."""

import re
from importlib import import_module
from pathlib import Path

import click
import msgspec
import pytest

import queuety
from queuety.cli.main import queuety as root_command
from queuety.config.settings import Settings
from queuety.jobs.options import DispatchOptions

DOCS = Path(__file__).parents[2] / "docs"


def first_column(page):
    """Each name in the first cell of a row, with that row."""
    rows = re.findall(r"(?m)^\| (.*?) \|(.*)", (DOCS / page).read_text())
    return {name: cell + rest for cell, rest in rows for name in re.findall(r"`(\w+)`", cell)}


@pytest.mark.parametrize("module", ["", ".middleware", ".testing", ".dashboard"])
def test_the_api_reference_has_every_public_name(module):
    pages = "".join(page.read_text() for page in DOCS.glob("api/*.md"))
    names = {f"queuety{module}.{name}" for name in import_module(f"queuety{module}").__all__}

    assert names - set(re.findall(r"(?m)^::: (.+)", pages)) == set()


def test_every_option_has_a_row_that_says_whether_it_is_a_flag_and_a_method():
    rows = first_column("options.md")
    dispatch = root_command.get_command(click.Context(root_command), "dispatch")
    flags = {flag for parameter in dispatch.params for flag in parameter.opts}

    for name in DispatchOptions.__annotations__:
        assert ("⚑" in rows[name]) == (f"--{name.replace('_', '-')}" in flags), name
        assert hasattr(queuety.PendingJob, name) or "method" in rows[name], name


def test_every_setting_has_a_row():
    names = {field.name for field in msgspec.structs.fields(Settings)}

    assert names == set(first_column("settings.md"))


def test_every_exception_has_a_row():
    classes = {name: kind for name, kind in vars(queuety).items() if isinstance(kind, type)}
    names = {name for name, kind in classes.items() if issubclass(kind, BaseException)}

    assert names - {"QueuetyError", "LimitReached"} == set(first_column("errors.md"))
