"""The manual's figures come from the results file."""

from datetime import UTC, datetime

import pytest

from benchmarks import publishing
from benchmarks.results import Figure, Results


def figure(name, contender, database, value, unit="jobs/s", origin="here"):
    return Figure(name, contender, database, unit, [value], datetime.now(UTC), origin)


def passage(name, *figures):
    results = Results(figures=[figure("drain", "queuety", "postgresql", 34_149), *figures])
    return publishing.with_figures(f"<!-- figures: {name} -->\nstale\n<!-- end -->", results)


@pytest.mark.parametrize("page", publishing.PAGES, ids=lambda page: page.name)
def test_a_page_states_the_published_results(page):
    text = page.read_text("utf-8")
    assert "<!-- figures: " in text
    assert text == publishing.with_figures(text, Results.load(publishing.RESULTS))


def test_a_table_has_what_was_measured_and_marks_what_came_from_elsewhere():
    lines = passage(
        "local_queues",
        figure("pickup", "celery", "redis", 2.71, "ms", origin="elsewhere"),
        figure("drain", "baseline", "postgresql", 5),
    ).splitlines()
    assert lines[3:-1] == [
        "| **Queuety**, PostgreSQL | 34,100 | | | | |",
        "| Celery, Redis | | | | 2.7 ms¹ | |",
    ]


def test_a_figure_that_is_not_shown_gets_no_footnote():
    assert "elsewhere" not in passage(
        "setup", figure("unshown", "celery", "redis", 1, origin="elsewhere")
    )


def test_a_peer_wins_with_a_higher_rate_or_a_lower_cost():
    lines = passage(
        "where_others_win",
        figure("drain", "pgqueuer", "postgresql", 40_000),
        figure("drain", "dramatiq", "redis", 9_000),
        figure("pickup", "queuety", "postgresql", 5, "ms"),
        figure("pickup", "pgqueuer", "postgresql", 6, "ms"),
        figure("pickup", "celery", "redis", 3, "ms"),
    ).splitlines()
    assert lines[1:-1] == [
        "- **Drain:** PgQueuer on PostgreSQL (40,000 against 34,100).",
        "- **Pickup:** Celery on Redis (3 ms against 5 ms).",
    ]
