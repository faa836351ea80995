"""Letting a command that takes ids take a filter instead: it counts, asks, and shows progress."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from queuety import Queuety
from queuety.cli.filters import filter_options
from queuety.cli.output import say
from queuety.cli.progress import progress_bar
from queuety.cli.target import Target, pass_target
from queuety.cli.text import counted

_ById = Callable[[Queuety, tuple[int, ...]], None]


def by_id_or_filter(verb: str, past_tense: str) -> Callable[[_ById], Callable[..., None]]:
    def decorate(by_id: _ById) -> Callable[..., None]:
        @click.argument("ids", metavar="ID...", type=int, nargs=-1)
        @filter_options
        @click.option("--yes", "-y", is_flag=True, help="With a filter, do not ask first.")
        @pass_target
        @wraps(by_id)
        def command(target: Target, /, ids: tuple[int, ...], yes: bool, **flags: Any) -> None:
            filter = {name: value for name, value in flags.items() if value is not None}
            if ids and filter:
                raise click.UsageError("give either ids or a filter, not both")
            if ids:
                by_id(target.open(), ids)
            elif filter:
                _act(target.open(), verb, past_tense, filter, asks=not yes)
            else:
                raise click.UsageError("give the ID of a job, or a filter such as --queue NAME")

        return command

    return decorate


def _act(app: Queuety, verb: str, past_tense: str, filter: dict[str, Any], *, asks: bool) -> None:
    call, as_of = getattr(app, f"{verb}_jobs"), app.now()
    if not (count := call(dry_run=True, as_of=as_of, **filter)):
        say(f"No jobs to {verb}.")
        return
    if asks:
        _confirm(f"{verb.capitalize()} {counted(count, 'job')}?")
    with progress_bar(verb.capitalize(), count) as show:
        done = call(as_of=as_of, expect=count, on_progress=show, **filter)
    rest = f", of the {count:,} that matched" if done < count else ""
    say(f"{past_tense} {counted(done, 'job')}{rest}.")


def _confirm(question: str) -> None:
    try:
        is_wanted = click.confirm(question, err=True)
    except click.Abort:
        if sys.stdin.isatty():
            raise
        click.echo(err=True)
        raise click.ClickException("nobody answered, so nothing was changed: give --yes") from None
    if not is_wanted:
        raise click.ClickException("nothing was changed")
