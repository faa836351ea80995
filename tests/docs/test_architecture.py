import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "src" / "queuety"
PAGE = (ROOT / "docs" / "architecture.md").read_text()
PATHS = set(re.findall(r"`([\w/]+(?:/|\.py))`", PAGE)) - {"src/queuety/"}


def test_every_path_that_the_page_names_exists():
    assert PATHS
    assert [path for path in sorted(PATHS) if not (SOURCE / path).exists()] == []


def test_the_page_names_every_package():
    packages = {f"{file.parent.name}/" for file in SOURCE.glob("*/__init__.py")}

    assert packages - PATHS == set()
