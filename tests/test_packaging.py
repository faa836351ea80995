"""What an installed Queuety holds, loads and asks for."""

import shlex
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from queuety.support.release import RELEASE

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def python(*arguments, cwd):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)


def test_workers_record_the_version_that_is_packaged():
    assert PROJECT["version"] == RELEASE


def test_importing_and_making_an_app_loads_nothing_heavy(tmp_path):
    script = "import sys, queuety, queuety.middleware; queuety.Queuety(); print(*sys.modules)"
    loaded = set(python("-c", script, cwd=tmp_path).stdout.split())
    assert "queuety" in loaded
    assert not loaded & {"sqlalchemy", "click", "rich", "psycopg", "pymysql", "django", "pytest"}


def test_a_feature_is_imported_only_when_it_is_used(tmp_path, monkeypatch):
    monkeypatch.delenv("COVERAGE_PROCESS_CONFIG", raising=False)  # it has imports of its own
    script = "import sys, queuety; queuety.Queuety(); print(*sys.modules)"
    loaded = set(python("-c", script, cwd=tmp_path).stdout.split())
    ours = {name.removeprefix("queuety.") for name in loaded if name.startswith("queuety.")}
    usual = {"app", "config", "core", "dispatch", "errors", "events", "jobs", "serialization"}

    assert {name for name in ours if name.partition(".")[0] not in {*usual, "support"}} == {
        *("batches", "batches.extension", "schedules", "schedules.extension"),
        *("workflows", "workflows.extension", "workflows.prefixes"),
    }
    assert not ours & {"app.limiter", "dispatch.inline", "events.run_events", "jobs.attempts"}
    assert not loaded & {"asyncio", "concurrent", "cryptography", "hashlib", "tempfile", "zoneinfo"}
    assert len(ours) <= 85, "import what is new when it is first used"


def test_names_that_are_imported_on_first_use_are_like_any_other(tmp_path):
    script = """
import queuety
assert set(queuety.__all__) <= set(dir(queuety))
from queuety import *
assert Workflow is queuety.Workflow and not hasattr(queuety, "Workfloe")
"""
    ran = python("-c", script, cwd=tmp_path)
    assert ran.returncode == 0, ran.stderr


@pytest.mark.slow
def test_a_wheel_built_from_the_sdist_holds_every_file_of_the_package(tmp_path):
    built = python("-m", "build", "--no-isolation", "--outdir", tmp_path, cwd=ROOT)
    assert built.returncode == 0, built.stderr
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
        [entry_points] = (name for name in archive.namelist() if name.endswith("entry_points.txt"))
        assert "queuety = queuety.cli:main" in archive.read(entry_points).decode()
    source = ROOT / "src"
    files = [path for path in (source / "queuety").rglob("[!.]*") if path.is_file()]
    assert shipped == {
        str(path.relative_to(source)) for path in files if "__pycache__" not in path.parts
    }
    assert "queuety/py.typed" in shipped
    assert any(name.startswith("queuety/dashboard/templates/") for name in shipped)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "extra", "command"),
    [
        ("psycopg", "postgres", "status --database=postgresql://localhost/absent"),
        ("pymysql", "mysql", "status --database=mysql://localhost/absent"),
        ("MySQLdb", "mysqlclient", "status --database=mysql+mysqldb://localhost/absent"),
        ("watchfiles", "reload", "work --app=jobs --reload"),
        ("prometheus_client", "prometheus", "work --app=jobs --burst --metrics-port=0"),
        ("prometheus_client", "prometheus", "exporter --app=jobs --port=0"),
        ("starlette", "dashboard", "dashboard --app=jobs --port=0"),
    ],
)
def test_a_missing_extra_gets_one_line_that_names_it(tmp_path, module, extra, command):
    (tmp_path / "jobs.py").write_text("import queuety; app = queuety.Queuety()")
    script = f"import sys; sys.modules[{module!r}] = None; from queuety.cli import main; main()"
    done = python("-c", script, *command.split(), cwd=tmp_path)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert f"[{extra}]" in line
    advised = shlex.split(line.partition("pip install ")[2].lower())
    assert sorted(advised) == sorted(map(str.lower, PROJECT["optional-dependencies"][extra]))


@pytest.mark.parametrize(
    "call",
    ["app.stats()", "app.flush()", "app.worker()", "app.dispatch('a')", "main(['work'])"],
)
def test_windows_is_refused_by_name(tmp_path, call):
    script = f"""
import sys, queuety
from queuety.cli import main
app = queuety.Queuety()
sys.platform, sys.modules["fcntl"], sys.modules["termios"] = "win32", None, None
{call}
"""
    assert "does not support Windows" in python("-c", script, cwd=tmp_path).stderr.splitlines()[-1]


@pytest.mark.parametrize("zone", ["UTC", "Europe/Warsaw"])
def test_schedules_need_no_zone_database_on_the_machine(tmp_path, monkeypatch, zone):
    monkeypatch.setenv("PYTHONTZPATH", "")
    script = f"""
import queuety
app = queuety.Queuety()
app.schedule("interval", "a", every=5)
app.schedule("seconds", "a", cron="*/5 * * * * *", timezone={zone!r})
app.flush()
print(*(schedule.timezone for schedule in app.schedules()))
"""
    done = python("-c", script, cwd=tmp_path)
    assert done.stdout.split() == ["UTC", zone], done.stderr
