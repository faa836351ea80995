"""Schedules, tracked batches and workflows."""

from __future__ import annotations

from queuety.core import Core


class Orchestrating:
    _core: Core
