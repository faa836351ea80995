"""The benchmark's own machinery, on a few jobs. Nothing here judges how fast Queuety is."""

import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from benchmarks import ROOT, publishing
from benchmarks.measures.registry import MEASURES
from benchmarks.results import Figure, Results
from benchmarks.suites import SUITES
from benchmarks.targets import verdicts

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmark needs Linux")


def bench(*arguments):
    command = [sys.executable, "-m", "benchmarks", *map(str, arguments)]
    environment = {**os.environ, "COLUMNS": "200"}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def figures_of(tmp_path, *arguments):
    published = publishing.RESULTS.read_bytes()
    run = bench("--quick", "--scale", 0.001, "-o", tmp_path / "out.json", *arguments)
    assert run.returncode == 0, run.stderr
    assert publishing.RESULTS.read_bytes() == published
    return {each.key: each for each in Results.load(tmp_path / "out.json").figures}, run.stderr


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("cc"), reason="install a C compiler")
def test_a_slow_disk_makes_each_commit_wait(tmp_path):
    figures, _ = figures_of(tmp_path, "-m", "distance", "-d", "far-sqlite")
    assert figures["bare commit", "queuety", "far-sqlite"].median >= 2


@pytest.mark.slow
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="it needs the git history")
def test_a_baseline_takes_turns_with_the_working_tree(tmp_path):
    arguments = ("-m", "dispatch", "-d", "sqlite", "-c", "queuety", "-r", 2)
    figures, log = figures_of(tmp_path, *arguments, "--baseline", "HEAD")
    turns = [line.split()[1] for line in log.splitlines() if line.startswith("dispatch")]
    assert turns == ["baseline", "queuety", "queuety", "baseline"]
    assert [len(figure.samples) for figure in figures.values()] == [2, 2]


@pytest.mark.slow
def test_a_migration_is_timed_beside_a_worker(tmp_path):
    figures, _ = figures_of(tmp_path, "-m", "migration", "-d", "sqlite", "-r", 2)
    assert len(figures["longest dispatch during a migration", "queuety", "sqlite"].samples) == 2


def test_an_unknown_measure_is_refused_by_name():
    run = bench("--quick", "-m", "drain,sprint")
    assert run.returncode == 2
    assert "sprint is not one of" in run.stderr


def test_suites_name_only_measures_that_exist():
    assert {step.measure for steps in SUITES.values() for step in steps} == set(MEASURES)


def test_a_figure_is_judged_against_its_own_profile():
    def drain(contender, database, rate):
        return Figure("drain", contender, database, "jobs/s", [rate], datetime.now(UTC))

    figures = [
        *(drain("queuety", "postgresql", 600), drain("queuety", "far-postgresql", 200)),
        *(drain("pgqueuer", "postgresql", 300), drain("pgqueuer", "far-postgresql", 50)),
        *(drain("baseline", "postgresql", 1200), drain("baseline", "far-postgresql", 200)),
    ]
    judged = verdicts(Results(figures=figures))
    assert {(each.target.database, each.target.against): each.value for each in judged} == {
        ("postgresql", "pgqueuer"): 2,
        ("far-postgresql", "pgqueuer"): 4,
        ("postgresql", "baseline"): 0.5,
        ("far-postgresql", "baseline"): 1,
    }


@pytest.mark.slow
def test_a_large_table_serves_for_more_than_one_sample(tmp_path):
    figures, log = figures_of(tmp_path, "-m", "ten-million", "-d", "sqlite", "-r", 2)
    assert [len(figure.samples) for figure in figures.values()] == [2, 2]
    assert "Traceback" not in log
