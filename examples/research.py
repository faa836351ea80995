"""Plan, fan out, wait for approval and publish, under a cost budget.

    python examples/research.py [BUDGET]

It runs its own jobs, in a scratch database. With a budget of 15, the run fails before it can ask.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from queuety import Queuety, current_job, current_workflow

State = dict[str, Any]


def plan(state: State) -> State:
    return {"questions": [f"{word} {state['topic']}?" for word in ("Why", "How", "Who needs")]}


async def answer(state: State, question: str) -> str:
    notes = f"Notes on '{question}'"  # where a real step would call a model
    current_job().spend(len(notes.split()))
    return notes


def ask_for_approval(state: State) -> None:
    print(f"Run {current_workflow().id} has {len(state['answers'])} answers to approve.")


def publish(state: State) -> None:
    print(f"Published, approved by {state['approval']['by']}:", *state["answers"], sep="\n  ")


def research(app: Queuety, budget: int) -> None:
    run = (
        app.workflow("research")
        .then(plan)
        .for_each("questions", answer, "answers")
        .then(ask_for_approval)
        .wait_for_signal("approval", result_key="approval", timeout=86400)
        .then(publish)
        .max_for_each_items(10)
        .max_cost_units(budget)
        .dispatch({"topic": "queues"})
    )
    app.flush()
    if run.status().signal == "approval":
        app.signal(run.id, "approval", {"by": "the editor"})
        app.flush()
    record = run.status()
    cost = record.budget["cost_units"]
    print(f"The run {record.status}, having used {cost.used} of {cost.limit} cost units.")
    if record.error:
        print(record.error)


if __name__ == "__main__":
    budget = sys.argv[1] if len(sys.argv) > 1 else "40"
    if not budget.isdecimal():
        sys.exit(f"the budget must be a whole number, not {budget!r}")
    with TemporaryDirectory() as folder, Queuety(Path(folder) / "research.db") as app:
        research(app, int(budget))
