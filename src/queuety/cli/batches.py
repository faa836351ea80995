"""`queuety batch`."""

import click


@click.group()
def batch() -> None:
    """Inspect and cancel tracked batches."""
