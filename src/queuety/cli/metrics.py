"""`queuety metrics`."""

import click


@click.command()
def metrics() -> None:
    """Report throughput, failures and run times."""
