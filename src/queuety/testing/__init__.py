"""Helpers for the tests of a project that uses Queuety."""

from queuety.testing.clock import Clock
from queuety.testing.fake import Fake
from queuety.testing.records import DispatchedBatch, DispatchedJob, DispatchedWorkflow, SentSignal
from queuety.testing.scratch import scratch_database

__all__ = [
    "Clock",
    "DispatchedBatch",
    "DispatchedJob",
    "DispatchedWorkflow",
    "Fake",
    "SentSignal",
    "scratch_database",
]
