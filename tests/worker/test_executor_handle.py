"""Races between a supervisor and its executor that are too narrow to meet with real processes."""

import os
from unittest.mock import Mock

import pytest

from queuety.config.settings import load_settings
from queuety.jobs.attempts import Assignment
from queuety.worker.pool.executor_handle import ExecutorHandle
from queuety.worker.pool.pending_writes import PendingWrites
from queuety.worker.pool.pipes import ExecutorPipes
from queuety.worker.protocol import TICKET_BYTES, StopReason


@pytest.fixture
def executor():
    pipes = ExecutorPipes()
    yield ExecutorHandle(pipes, Mock(), load_settings({"max_execution_time": 10}), PendingWrites())
    pipes.close()
    for descriptor in pipes.far_ends:
        os.close(descriptor)


def test_a_job_that_starts_as_another_is_cancelled_still_has_its_deadline(executor):
    executor.assign([Assignment(1, 1, "job", "{}", "default", 1, 3)], now=0)
    os.read(executor.pipes.far_ends.tickets, TICKET_BYTES)  # the executor starts it

    executor.stop({2}, StopReason.CANCEL, now=0, grace=5)
    for now in range(20):
        executor.hear(now)
        executor.tend(now)

    executor.host.kill.assert_called_once()
