"""Reading the log, and the tables with plain SQL."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from chaos import guarantees
from chaos.evidence import COMPLETED, Evidence, Row
from chaos.log import Reader
from harness.databases import connect, run_sql

PAGE = 50_000  # a driver holds all of an answer in memory
# Schedules fire until the last worker stops, so their own rule looks at their jobs.
_UNFINISHED = f"queuety_jobs WHERE state < {COMPLETED} AND queue <> 'scheduled'"
_JOBS = """
    SELECT id, state, payload, result, finished_at, attempts, queue FROM queuety_jobs
    WHERE id > {after} ORDER BY id LIMIT {page}
"""
_LOST_HOOKS = """
    SELECT job.payload, error.at FROM queuety_errors error JOIN queuety_jobs job ON job.id = job_id
    WHERE error.hook = 'failed' AND error.type = 'WorkerLost'
"""
_WORKFLOWS = "SELECT status, state FROM queuety_workflow_runs WHERE name = 'chaos'"


def gather(log: Path, url: str, processes: list[str]) -> Evidence:
    rows = [f"{count} {name}" for name, count in leftover_rows(url).items() if count]
    evidence = Evidence(leftovers=rows + [f"process {each}" for each in processes])
    for entry in Reader(log).new_entries():
        evidence.take_in(entry)
    for job_id, state, payload, result, finished_at, attempts, queue in _jobs(url):
        if key := json.loads(payload).get("key"):
            result = result and json.loads(result)
            row = Row(state, result, finished_at, job_id, attempts, sys.intern(queue))
            evidence.rows[sys.intern(key)].append(row)
    evidence.hooks_lost_at = {json.loads(job)["key"]: at for job, at in run_sql(url, _LOST_HOOKS)}
    for status, text in run_sql(url, _WORKFLOWS):
        state = json.loads(text)
        evidence.workflows[state["unit"]] = status, state
    for guarantee in guarantees.chosen():
        evidence.tables |= {name: run_sql(url, sql) for name, sql in guarantee.queries.items()}
    return evidence


def leftover_rows(url: str) -> dict[str, int]:
    tables = {
        "unfinished jobs": _UNFINISHED,
        "permits": "queuety_permits",
        "gates": "queuety_gates",
    }
    for guarantee in guarantees.chosen():
        tables |= guarantee.leftovers
    counts = ", ".join(f"(SELECT count(*) FROM {rows})" for rows in tables.values())
    return dict(zip(tables, run_sql(url, f"SELECT {counts}")[0], strict=True))


def _jobs(url: str) -> Iterator[Any]:
    with closing(connect(url)) as connection:
        cursor, after = connection.cursor(), 0
        while True:
            cursor.execute(_JOBS.format(after=after, page=PAGE))
            if not (rows := cursor.fetchall()):
                return
            yield from rows
            after = rows[-1][0]
