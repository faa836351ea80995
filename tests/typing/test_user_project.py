import shutil
import subprocess
import sys
from pathlib import Path


def test_a_users_project_passes_strict_mypy_and_its_mistakes_do_not(tmp_path, cache):
    shutil.copy(Path(__file__).with_name("user_project.py"), tmp_path)
    # What Queuety uses inside is no part of its annotations, and takes most of the time to read.
    (tmp_path / "mypy.ini").write_text(
        "[mypy]\n[mypy-sqlalchemy.*,psycopg.*,pydantic.*,rich.*]\nfollow_imports = skip\n"
    )
    command = ["mypy", "--strict", f"--cache-dir={cache.mkdir('mypy')}", "user_project.py"]

    ran = subprocess.run(
        [sys.executable, "-m", *command], cwd=tmp_path, capture_output=True, text=True
    )

    assert ran.returncode == 0, ran.stdout + ran.stderr
