"""Chunks, which gather the jobs of both producers under two keys, and share a limit."""

import time
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Self
from unittest.mock import patch

from chaos.evidence import BURIED, COMPLETED, Evidence, crowds, names
from chaos.guarantee import Breaches, Guarantee, Kind, batch_of
from chaos.jobs import position_of, run_of
from chaos.log import note
from queuety import Bury, Job

SIZE, CHUNKS_AT_ONCE = 8, 2
CONDEMNED = 2  # its position


def _parity(key: str) -> int:
    return position_of(key) % 2


@dataclass
class Chunked(
    Job,
    chunk_size=SIZE,
    chunk_wait=0.1,
    chunk_key=lambda job: str(_parity(job.key)),
    concurrency_group="chunks",
    concurrency_limit=CHUNKS_AT_ONCE,
):
    key: str

    @classmethod
    def handle_many(cls, jobs: list[Self]) -> list[object]:
        with ExitStack() as runs:
            tokens = {job.key: runs.enter_context(run_of(job.key)) for job in jobs}
            note("chunk", jobs[0].key, tokens)
            time.sleep(0.005)
        return [
            Bury("condemned") if position_of(key) == CONDEMNED else token
            for key, token in tokens.items()
        ]


def each_job_of_a_chunk_has_its_own_outcome(evidence: Evidence) -> Breaches:
    for _, keys in evidence.units("chunked"):
        for key in filter(evidence.row, keys):
            row, runs = evidence.rows[key][0], evidence.runs.get(key, ())
            has_own_result = row.state == COMPLETED and row.result in (run.token for run in runs)
            if not (row.state == BURIED if position_of(key) == CONDEMNED else has_own_result):
                yield f"{key} is in state {row.state}, with the result {row.result}"


def a_chunk_keeps_to_its_terms(evidence: Evidence) -> Breaches:
    leaders = []
    for entry in evidence.notes["chunk"]:
        tokens = entry.detail
        ids = [row.id for key in tokens if (row := evidence.row(key))]
        if len(tokens) > SIZE or len(set(map(_parity, tokens))) > 1 or ids != sorted(ids):
            yield f"{', '.join(tokens)} were one chunk"
        leaders += [run for run in evidence.live_runs(entry.key) if run.token == tokens[entry.key]]
    for crowd in crowds(leaders):
        if len(crowd) > CHUNKS_AT_ONCE:
            yield f"the chunks of {names(crowd)} ran at once"


def break_chunk_results() -> None:
    """Share out the results from the wrong end."""
    from queuety.worker.executor import chunks

    results_of = chunks.results_of
    patch.object(chunks, "results_of", lambda *given: results_of(*given)[::-1]).start()


def break_chunk_terms() -> None:
    """List a chunk's jobs from the newest."""
    from queuety.worker.executor.chunks import ChunkHandler

    restore = ChunkHandler.restore

    def restore_reversed(handler: Any, payload: str) -> list[Any]:
        return restore(handler, payload)[::-1]

    patch.object(ChunkHandler, "restore", restore_reversed).start()


GUARANTEE = Guarantee(
    kinds={"chunked": Kind(1, 13, batch_of(Chunked), (COMPLETED, BURIED))},
    rules=[each_job_of_a_chunk_has_its_own_outcome, a_chunk_keeps_to_its_terms],
    breaks={"chunk-results": break_chunk_results, "chunk-terms": break_chunk_terms},
)
