"""Durable functions. Each step gives its run's random token, so no two attempts give one result."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

from chaos.evidence import BURIED, Evidence
from chaos.guarantee import Breaches, Guarantee, Kind, Pauses
from chaos.jobs import PlannedFailure, run_of, unit_of
from chaos.log import called, note
from queuety import JobStateError, Queuety, Run, StepFailed, durable, job

STEPS = 7
REFUSED = 5  # the position of the step that always fails
SIGNAL_TIMEOUT = 2
RETURNED, FINISHED = 2, 7  # kinds of entry in a history


def draw(key: str) -> str:
    with run_of(key) as token:
        return token


@job(max_attempts=2, backoff=0.05)
def refuse(key: str) -> None:
    with run_of(key):
        raise PlannedFailure


@durable
async def assistant(run: Run, key: str) -> str:
    return await run.step(draw, key)


@durable
async def errand(run: Run, unit: str) -> dict[str, Any]:
    keys = [f"{unit}/{position}" for position in range(STEPS)]
    tokens = [await run.step(draw, keys[0])]
    tokens += await run.gather(*(run.step(draw, key) for key in keys[1:4]))
    await run.sleep(0.05)
    tokens.append(await run.call(assistant, keys[4]))
    note("seen", unit, tokens)  # by this replay
    try:
        await run.step(refuse, f"refused-{keys[REFUSED]}")
    except StepFailed:
        tokens.append("caught")
    signal = await run.wait_for_signal("go", timeout=SIGNAL_TIMEOUT)
    tokens.append(await run.step(draw, keys[6]))
    return {"tokens": tokens, "signal": signal and signal.data}


def _errand(app: Queuety, keys: list[str]) -> Pauses:
    unit = unit_of(keys[0])
    run_id = called("dispatch", unit, lambda: errand.pending(unit).dispatch().id)
    yield random.uniform(0, 0.5)
    try:
        called("signal", unit, lambda: app.signal(run_id, "go", unit))
    except JobStateError:  # the wait had timed out, and the run has ended
        return


def each_result_is_recorded_once(evidence: Evidence) -> Breaches:
    for run_id, _, history in _runs(evidence):
        counts = Counter(entry[1] for entry in history if entry[0] == RETURNED)
        for position in (position for position, count in counts.items() if count > 1):
            yield f"run {run_id} has {counts[position]} results for its call {position}"
    seen: dict[str, list[str]] = {}
    for entry in evidence.notes["seen"]:
        if seen.setdefault(entry.key, entry.detail) != entry.detail:
            yield f"the replays of {entry.key} saw {seen[entry.key]} and {entry.detail}"


def a_durable_function_gives_the_right_answer(evidence: Evidence) -> Breaches:
    answers = {}
    for run_id, status, history in _runs(evidence):
        if status == "completed" and history[-1][0] == FINISHED:
            answers[run_id] = history[-1][1]
        else:
            yield f"run {run_id} is {status}"
    for unit, keys in evidence.units("durable"):
        if unit not in evidence.acknowledged:
            continue
        dispatch, *signals = evidence.calls[unit]
        if not (answer := answers.get(dispatch.answer)):
            yield f"{unit} has no answer"
            continue
        for key, token in zip(keys, answer["tokens"], strict=True):
            if token not in (["caught"] if key == keys[REFUSED] else _standing(evidence, key)):
                yield f"{key} has the result {token}, which is not that of its last run"
        is_in_time = any(call.end < dispatch.start + SIGNAL_TIMEOUT for call in signals)
        if answer["signal"] not in ([unit] if is_in_time else [unit, None] if signals else [None]):
            yield f"{unit} heard the signal {answer['signal']}"


def _standing(evidence: Evidence, key: str) -> list[str]:
    """The tokens of the runs that succeeded, and that no run of a live worker followed."""
    live = evidence.live_runs(key)
    runs = (run for run in evidence.runs.get(key, ()) if run.has_succeeded)
    return [run.token for run in runs if not live or run.start >= live[-1].start]


def _runs(evidence: Evidence) -> Iterator[tuple[int, str, list[Any]]]:
    """Each run's id, status and history."""
    pages = defaultdict(list)
    for run_id, entries in evidence.tables["history pages"]:
        pages[run_id] += json.loads(entries)
    for run_id, status, progress in evidence.tables["durable runs"]:
        yield run_id, status, pages[run_id] + json.loads(progress)["durable"].get("recent", [])


def break_recording() -> None:
    """Record each result twice."""
    from queuety.workflows.durable.runtime import recording

    add_result = recording.add_result
    patch.object(recording, "add_result", lambda *it: (add_result(*it), add_result(*it))).start()


def break_answers() -> None:
    """Give a run something else than what its child returned."""
    patch("queuety.workflows.durable.runtime.recording.result_of", return_value='"none"').start()


GUARANTEE = Guarantee(
    kinds={
        "durable": Kind(0.4, STEPS, _errand, has_rows=False),
        # Never offered: a run makes it, as the step that always fails.
        "refused-durable": Kind(0, 1, _errand, ends=(BURIED,), failures=2, has_rows=False),
    },
    rules=[each_result_is_recorded_once, a_durable_function_gives_the_right_answer],
    breaks={"recording": break_recording, "answers": break_answers},
    queries={
        "durable runs": f"""
            SELECT id, status, progress FROM queuety_workflow_runs WHERE name LIKE '{__name__}.%'
        """,
        "history pages": "SELECT run_id, entries FROM queuety_workflow_histories ORDER BY upto",
    },
    leftovers={
        "unfinished durable runs": f"""
            queuety_workflow_runs WHERE name LIKE '{__name__}.%' AND finished_at IS NULL
        """
    },
)
