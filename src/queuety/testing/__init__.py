"""Helpers for the tests of a project that uses Queuety."""

from queuety.dispatch.fake.assertions import Fake
from queuety.dispatch.fake.records import (
    DispatchedBatch,
    DispatchedJob,
    DispatchedWorkflow,
    SentSignal,
)
from queuety.testing.clock import Clock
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
