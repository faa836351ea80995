"""Runs the examples in README.md and docs/*.md: `pytest tests/docs -k dispatching`.

Each page runs from top to bottom in a process of its own, in an empty folder, with no `QUEUETY_`
settings, so `Queuety()` means a fresh SQLite file. What happens to a block depends on its language:

python      Runs in the page's one module, so later blocks see its names. `await` works at the top
            level. If the first line is `# some/name.py`, the block is saved as that file instead,
            for later blocks to import or hand to `queuety work --app`. Classes that a worker
            process must run belong in such a file.
pycon       A doctest in the same module: `>>>` lines, with their output checked (`...` is a gap).
sh, bash    Runs under `bash -e`. `export` lasts for that block only. `pip install` lines install
            nothing; the extras that they name must exist.
console     The same, for the lines that start with `$ `. The other lines are not checked.
text        Not an example, and not run. Nor are `mermaid` and `diff`.
any other   Saved if the first line is a comment that names a file. JSON and TOML must parse.
            Anything else needs `elsewhere`.

An HTML comment just above a block changes how it is treated, and readers never see it:

<!-- test: background -->           A long-running command. It runs beside the blocks that follow,
<!-- test: background TEXT -->      which wait until it has printed TEXT (without TEXT, anything).
                                    It gets SIGTERM at `<!-- test: stop -->` or at the end of the
                                    page, and must not have failed before.
<!-- test: raises NAME -->          The Python block must raise an exception of this class.
<!-- test: fails -->                The shell block must exit with a status other than 0.
<!-- test: output -->               This block's lines must appear, in order, in what the previous
                                    block printed (`...` is a gap, and spacing is ignored).
<!-- test: elsewhere PATH::NAME --> Not run here, because that test covers it. The test must exist.
                                    Use it for anything that needs a server or names another host.

Set-up and checks that a reader need not see go inside a comment, as `python` or `sh`:

<!-- test: python
assert app.flush() == 1
-->
"""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@each_page
def test_examples_run(page, tmp_path):
    runner = subprocess.Popen(
        [sys.executable, "-u", Path(__file__).with_name("runner.py"), page],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        env={**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"},
        start_new_session=True,
    )
    try:
        assert runner.wait(timeout=150) == 0, "an example failed: see the captured output"
    finally:
        with suppress(ProcessLookupError):
            os.killpg(runner.pid, signal.SIGTERM)


@each_page
def test_links_lead_somewhere(page):
    broken = []
    for path, anchor in re.findall(r"\]\(([^):#\s]*)(?:#([^)]*))?\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}".rstrip("#"))
    assert broken == []


def test_the_index_lists_every_page():
    index = prose(ROOT / "docs" / "README.md")
    assert [page.name for page in PAGES[1:] if f"{page.name})" not in index] == []


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text())
