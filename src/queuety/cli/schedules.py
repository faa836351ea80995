"""`queuety schedule`."""

import click


@click.group()
def schedule() -> None:
    """List, add and remove schedules."""
