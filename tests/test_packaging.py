"""What an installed Queuety holds, loads and asks for."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def python(*arguments, cwd):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)


def test_importing_and_making_an_app_loads_nothing_heavy(tmp_path):
    script = "import sys, queuety, queuety.middleware; queuety.Queuety(); print(*sys.modules)"
    loaded = set(python("-c", script, cwd=tmp_path).stdout.split())
    assert "queuety" in loaded
    assert not loaded & {"sqlalchemy", "click", "rich", "psycopg", "pymysql", "django", "pytest"}


def test_the_wheel_holds_every_file_of_the_package(tmp_path):
    built = python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, cwd=ROOT)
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


@pytest.mark.parametrize(
    ("module", "extra", "command"),
    [
        ("psycopg", "postgres", "status --database=postgresql://localhost/absent"),
        ("pymysql", "mysql", "status --database=mysql://localhost/absent"),
        ("MySQLdb", "mysqlclient", "status --database=mysql+mysqldb://localhost/absent"),
        ("watchfiles", "reload", "work --app=jobs --reload"),
        ("prometheus_client", "prometheus", "work --app=jobs --burst --metrics-port=0"),
        ("starlette", "dashboard", "dashboard --app=jobs --port=0"),
    ],
)
def test_a_missing_extra_gets_one_line_that_names_it(tmp_path, module, extra, command):
    (tmp_path / "jobs.py").write_text("import queuety; app = queuety.Queuety()")
    script = f"import sys; sys.modules[{module!r}] = None; from queuety.cli import main; main()"
    done = python("-c", script, *command.split(), cwd=tmp_path)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert "pip install" in line
    assert f"[{extra}]" in line
