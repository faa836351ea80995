"""The `queuety` command."""

from queuety.cli.main import main

__all__ = ["main"]
