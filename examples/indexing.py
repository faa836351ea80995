"""Jobs that build a word index of text files. demo.py dispatches them."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from queuety import Job, Queuety

app = Queuety()

MOST_CHARACTERS = 1_000_000
WORD = re.compile(r"[^\W\d_]{4,30}")


@contextmanager
def opened(index: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(index, timeout=30)) as database, database:
        database.execute("PRAGMA synchronous = OFF")  # an index can be built again
        database.execute(
            "CREATE TABLE IF NOT EXISTS uses (path, word, count, PRIMARY KEY (path, word))"
        )
        yield database


@dataclass
class IndexFile(Job):
    path: Path
    index: Path

    timeout = 60
    backoff = 0.5

    def handle(self) -> None:
        try:
            with self.path.open(encoding="utf-8") as file:
                counts = Counter(WORD.findall(file.read(MOST_CHARACTERS).lower()))
        except UnicodeDecodeError:
            return  # not text
        with opened(self.index) as database:
            # A job may run twice, so it replaces its rows and never adds to them.
            rows = [(str(self.path), word, count) for word, count in counts.items()]
            database.executemany("REPLACE INTO uses VALUES (?, ?, ?)", rows)


@dataclass
class TotalWords(Job):
    index: Path

    def handle(self) -> str:
        with opened(self.index) as database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS totals AS "
                "SELECT word, sum(count) AS count FROM uses GROUP BY word"
            )
            [(words, uses)] = database.execute("SELECT count(*), total(count) FROM totals")
        return f"{uses:,.0f} words, {words:,} of them different"


@dataclass
class RankWords(Job):
    index: Path

    def handle(self) -> str:
        with opened(self.index) as database:
            top = database.execute("SELECT * FROM totals ORDER BY count DESC, word LIMIT 5")
            return ", ".join(f"{word} ({count:,})" for word, count in top) or "no words"
