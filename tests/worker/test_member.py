"""Races between a supervisor and its executor that are too narrow to meet with real processes."""

import os
from unittest.mock import Mock

import pytest

from queuety.jobs.attempts import Assignment
from queuety.settings import load_settings
from queuety.worker.entries import Entries
from queuety.worker.link import Link
from queuety.worker.member import Member
from queuety.worker.messages import TICKET_BYTES, StopReason


@pytest.fixture
def member():
    link = Link()
    yield Member(link, Mock(), load_settings({"max_execution_time": 10}), Entries())
    link.close()
    for descriptor in link.far_ends:
        os.close(descriptor)


def test_a_job_that_starts_as_another_is_cancelled_still_has_its_deadline(member):
    member.assign([Assignment(1, 1, "job", "{}", "default", 1, 3)], now=0)
    os.read(member.link.far_ends.tickets, TICKET_BYTES)  # the executor starts it

    member.stop({2}, StopReason.CANCEL, now=0, grace=5)
    for now in range(20):
        member.hear(now)
        member.tend(now)

    member.host.kill.assert_called_once()
