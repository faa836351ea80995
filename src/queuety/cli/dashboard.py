"""`queuety dashboard`."""

import click


@click.command()
def dashboard() -> None:
    """Serve the web dashboard."""
