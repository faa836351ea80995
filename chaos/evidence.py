"""What the checker goes by: the log, and the tables read with plain SQL."""

import json
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from chaos.log import Entry, Reader
from harness.databases import connect

COMPLETED, BURIED = 5, 8
_LEFTOVERS = {
    "unfinished jobs": f"queuety_jobs WHERE state < {COMPLETED}",
    "permits": "queuety_permits",
    "gates": "queuety_gates",
}
_LOST_HOOKS = """
    SELECT job.payload, error.at FROM queuety_errors error JOIN queuety_jobs job ON job.id = job_id
    WHERE error.hook = 'failed' AND error.type = 'WorkerLost'
"""


@dataclass(slots=True)
class Run:
    key: str
    token: str
    worker: int
    start: float
    end: float | None = None  # None if it was stopped
    has_failed: bool = False


@dataclass(slots=True)
class Blow:
    name: str
    victim: int
    start: float
    end: float = float("inf")


class Row(NamedTuple):
    state: int
    result: Any
    finished_at: float  # once it has finished


@dataclass
class Evidence:
    offered: dict[str, int] = field(default_factory=dict)  # each unit's size
    offered_at: dict[str, float] = field(default_factory=dict)
    acknowledged: set[str] = field(default_factory=set)
    runs: dict[str, list[Run]] = field(default_factory=lambda: defaultdict(list))
    hooks: set[str] = field(default_factory=set)
    hooks_lost_at: dict[str, float] = field(default_factory=dict)  # as the queue tells it
    blows: list[Blow] = field(default_factory=list)
    rows: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    workflows: dict[str, tuple[str, dict[str, Any]]] = field(default_factory=dict)
    leftovers: list[str] = field(default_factory=list)

    def take_in(self, entry: Entry) -> None:
        match entry.event:
            case "offer":
                self.offered[entry.key] = int(entry.detail)
                self.offered_at[entry.key] = entry.at
            case "ack":
                self.acknowledged.add(entry.key)
            case "start":
                run = Run(entry.key, str(entry.detail), entry.parent, entry.at)
                self.runs[entry.key].append(run)
            case "end" | "fail":
                [run] = (run for run in self.runs[entry.key] if run.token == entry.detail)
                run.end, run.has_failed = entry.at, entry.event == "fail"
            case "hook":
                self.hooks.add(entry.key)
            case "fault":
                self.blows.append(Blow(entry.key, int(entry.detail), entry.at))
            case "healed":
                [*_, blow] = (blow for blow in self.blows if blow.victim == entry.detail)
                blow.end = entry.at


def gather(log: Path, url: str, processes: list[str]) -> Evidence:
    rows = [f"{count} {name}" for name, count in leftover_rows(url).items() if count]
    evidence = Evidence(leftovers=rows + [f"process {each}" for each in processes])
    for entry in Reader(log).new_entries():
        evidence.take_in(entry)
    jobs = _query(url, "SELECT state, payload, result, finished_at FROM queuety_jobs")
    for state, payload, result, finished_at in jobs:
        if key := json.loads(payload).get("key"):
            evidence.rows[key].append(Row(state, result and json.loads(result), finished_at))
    evidence.hooks_lost_at = {json.loads(job)["key"]: at for job, at in _query(url, _LOST_HOOKS)}
    for status, text in _query(url, "SELECT status, state FROM queuety_workflow_runs"):
        state = json.loads(text)
        evidence.workflows[state["unit"]] = status, state
    return evidence


def leftover_rows(url: str) -> dict[str, int]:
    return {n: _query(url, f"SELECT count(*) FROM {rows}")[0][0] for n, rows in _LEFTOVERS.items()}


def _query(url: str, sql: str) -> list[Any]:
    with closing(connect(url)) as connection:
        cursor = connection.cursor()
        cursor.execute(sql)
        return list(cursor.fetchall())
