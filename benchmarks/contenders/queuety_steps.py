"""The steps of Queuety's workflows."""

from typing import Any

from benchmarks.stamps import stamp


def advance(state: dict[str, Any]) -> dict[str, Any]:
    stamp(str(state["slot"]))
    return {"slot": state["slot"] + 1}


def visit(state: dict[str, Any], slot: int) -> int:
    stamp(str(slot))
    return slot
