"""`queuety workflow`."""

import click


@click.group()
def workflow() -> None:
    """Inspect and steer workflows."""
