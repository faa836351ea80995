"""Queuety beside other Python job queues, on the same work. See `python -m benchmarks --help`."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
