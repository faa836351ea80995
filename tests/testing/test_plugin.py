import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

JOBS = """
from queuety import Job, Queuety

app = Queuety("real.db")

class Tidy(Job):
    def handle(self): ...
"""
TESTS = """
import pytest
from jobs import Tidy, app

@pytest.mark.parametrize("again", range(2))
def test_scratch(queuety_app, queuety_clock, again):
    assert queuety_app is app and app.jobs() == []
    Tidy.pending().delay(60).dispatch()
    assert app.flush() == 0
    queuety_clock.advance(60)
    assert app.flush() == 1

def test_fake(queuety_fake):
    Tidy.dispatch()
    queuety_fake.assert_dispatched(Tidy)
"""
SECOND_APP = "other = Queuety('other.db')\n"


@pytest.mark.parametrize(
    ("more", "ini", "expected"),
    [
        ("", "", "3 passed"),
        (SECOND_APP, "queuety_app = jobs:app", "3 passed"),
        (SECOND_APP, "", "2 Queuety apps are open: name one"),
    ],
    ids=["the only app", "a named app", "no way to choose"],
)
def test_the_fixtures_in_a_project(tmp_path, more, ini, expected):
    (tmp_path / "jobs.py").write_text(JOBS + more)
    (tmp_path / "test_jobs.py").write_text(TESTS)
    (tmp_path / "pytest.ini").write_text(f"[pytest]\n{ini}")

    command = [sys.executable, "-m", "pytest", f"--basetemp={tmp_path / 'temporary'}"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert expected in ran.stdout
    assert list(tmp_path.glob("*.db")) == []


def test_an_app_that_is_imported_too_late_is_reported(tmp_path):
    (tmp_path / "jobs.py").write_text(JOBS)
    (tmp_path / "test_jobs.py").write_text("def test_late(queuety_fake):\n    import jobs\n")

    command = [sys.executable, "-m", "pytest"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert ran.returncode == 1
    assert "real.db> was created during the test" in ran.stdout


def test_what_is_off_is_not_even_imported(tmp_path):
    script = """
import sys, queuety.testing.plugin
print(*sys.modules)
app = queuety.Queuety("queue.db")
app.register("job", len)
app.dispatch("job")
app.flush()
print(*sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    with_plugin, after_a_job = (set(line.split()) for line in output.splitlines())

    assert not with_plugin & {"sqlalchemy", "click", "rich", "psutil"}
    assert not after_a_job & {
        "django",
        "opentelemetry",
        "prometheus_client",
        "queuety.integrations",
    }
