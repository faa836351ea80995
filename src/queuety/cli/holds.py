"""Commands that begin and end holds."""

from __future__ import annotations

import click

from queuety import Queuety
from queuety.cli.output import say
from queuety.cli.target import Target, pass_app, pass_target


@click.command()
@click.argument("key")
@click.argument("seconds", type=float)
@pass_target
def hold(target: Target, /, key: str, seconds: float) -> None:
    """Hold back the jobs of a limit for a time.

    KEY names a rate limit or a concurrency group. Running jobs finish.
    """
    target.open(writes=True).hold(key, seconds)
    say(f"Holding {key} for at least {seconds:g} s.")


@click.command()
@click.argument("key")
@pass_app
def release_hold(app: Queuety, /, key: str) -> None:
    """End a hold now."""
    say(f"Released {key}." if app.release_hold(key) else f"{key} was not held.")
