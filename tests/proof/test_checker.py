"""Made-up evidence, which shows what the checker names and what it excuses."""

import pytest

from chaos.checker import check
from chaos.evidence import BURIED, COMPLETED, Blow, Evidence, Row, Run

WORKER, OTHER_WORKER = 1, 2


def story(kind, state, *spans, has_failed=False, blows=()):
    """One job, offered at time 0. Its first run is on WORKER, and the rest on OTHER_WORKER."""
    unit, key = f"{kind}/1", f"{kind}/1/0"
    evidence = Evidence(offered={unit: 1}, offered_at={unit: 0}, hooks={key}, blows=list(blows))
    for number, (start, end) in enumerate(spans):
        worker = OTHER_WORKER if number else WORKER
        evidence.runs[key].append(Run(key, str(number), worker, start, end, has_failed))
    if state:
        evidence.rows[key].append(Row(state, None, finished_at=10))
    return evidence


def struck(name, seconds, victim=WORKER):
    return [Blow(name, victim, 1.5, 1.5 + seconds)]


@pytest.mark.parametrize(
    ("evidence", "promise"),
    [
        (story("single", None, (1, 2)), "nothing is lost or doubled"),
        (story("single", COMPLETED, (1, 2), (3, 4)), "only a fault repeats a run"),
        (story("delayed", COMPLETED, (0.1, 0.2)), "no delay is cut short"),
        (
            story("doomed", BURIED, (1, 2), (3, 4), (5, 6), has_failed=True),
            "only a fault changes the tries",
        ),
        (
            story("once", BURIED, (1, 2), blows=struck("SIGKILL a supervisor", 0, OTHER_WORKER)),
            "only a fault changes the tries",
        ),
        (
            story("slow", COMPLETED, (1, 9), (5, 6), blows=struck("SIGKILL a supervisor", 0)),
            "attempts do not overlap",
        ),
        (
            story("slow", COMPLETED, (1, 9), (5, 6), blows=struck("SIGSTOP a worker", 0.5)),
            "attempts do not overlap",
        ),
    ],
)
def test_a_breach_is_named(evidence, promise):
    assert list(check(evidence)) == [promise]


@pytest.mark.parametrize(
    "evidence",
    [
        story("doomed", BURIED, (1, 2), (3, 4), has_failed=True),
        story("once", BURIED, (1, None), blows=struck("SIGKILL an executor", 0)),
        story("slow", COMPLETED, (1, 9), (5, 6), blows=struck("SIGSTOP a worker", 7)),
    ],
)
def test_what_the_guarantees_allow_is_excused(evidence):
    assert check(evidence) == {}
