"""The end of a job's or a run's stream, as text."""

from __future__ import annotations

import json
from collections.abc import Sequence

from queuety import JobRecord, StreamItem
from queuety.dashboard.visit import Visit
from queuety.jobs.streams import stream_of_run

LONGEST = 5000


def of_job(visit: Visit, job: JobRecord) -> str:
    return _text(visit.app._core.store.latest_of_job(job.id))


def of_run(visit: Visit, run_id: int) -> str:
    return _text(visit.app._core.store.latest_of_stream(stream_of_run(run_id)))


def _text(items: Sequence[StreamItem]) -> str:
    """Pieces of text run together, as tokens do. Anything else has a line of its own."""
    parts, source = [], None
    for item in items:
        if source != (source := (item.job_id, item.attempt)):
            parts.append(f"\n[{item.step or 'job'}, attempt {item.attempt}]\n")
        is_text = isinstance(item.data, str)
        parts.append(item.data if is_text else json.dumps(item.data, ensure_ascii=False) + "\n")
    text = "".join(parts).strip()
    return text if len(text) <= LONGEST else f"…{text[-LONGEST:]}"
