"""The passages of the manual that state figures, as Markdown."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence

from benchmarks.contenders.registry import BASELINE, CLASSES, OURS
from benchmarks.results import NO_DATABASE, Figure, Results
from benchmarks.stores import FAR, LABELS, LOCAL
from benchmarks.targets import SQL_DATABASES
from benchmarks.trial import JOBS_A_SECOND, MILLISECONDS, PERCENT, PERCENT_OF_A_CORE, TIMES

WIDTH = 105
MARKS = "¹²³⁴⁵⁶⁷⁸⁹"
SUFFIXES = {PERCENT: "%", PERCENT_OF_A_CORE: "%", TIMES: "×", JOBS_A_SECOND: ""}  # noqa: RUF001
LESS_IS_BETTER = (MILLISECONDS, PERCENT_OF_A_CORE)
EXAMPLE_RATE = 500  # jobs a second


def _sleeps(kind: str) -> str:
    return f"10 ms sleeps, {kind}, share of ideal"


# Each of these gives the label for a figure's name.
LOCAL_COLUMNS = {
    "drain": "Drain",
    "single dispatch": "Single dispatch",
    "batch": "Bulk dispatch",
    "pickup": "Pickup",
    "idle CPU": "Idle CPU",
}
FAR_COLUMNS = {
    "drain": "Drain",
    "single dispatch": "Single dispatch",
    "dispatch from 100 tasks at once": "Dispatch from 100 tasks",
    _sleeps("plain"): "Slots kept busy",
    _sleeps("in 50 groups of limit 4"): "Slots kept busy, in groups",
}
LOCAL_ROWS = {
    "drain, with a rate limit": "jobs with a rate limit that is never reached",
    "drain, a class": "a job class, taking turns with the next row",
    "drain, a function": "a `@job` function",
    "drain, in chains of 10": "chains of 10",
    "drain, many sequences of 10": "10,000 sequences of 10",
    "drain, many chains of 10": "10,000 chains of 10",
    "drain, tries = 1": "jobs with `tries = 1`",
    "drain, with a lock": "jobs with `WithoutOverlapping`, each on its own key",
    "ten-step runs": "workflows of ten steps",
    "ten-step durable runs": "durable functions of ten steps",
    "one durable run": "one durable function of 5,000 steps, on one executor",
    "for_each of 100,000": "a `for_each` of 100,000, from dispatch to join",
    "tracked batch of 100,000": "a tracked batch of 100,000, likewise",
}
FAR_ROWS = {
    _sleeps("WithoutOverlapping"): "slots kept busy with `WithoutOverlapping`, on distinct keys",
    _sleeps("a lock that is not offered"): "the same, where the payload does not show the key",
    _sleeps("RateLimited"): "slots kept busy with `RateLimited`, never reached",
    _sleeps("tries = 1"): "slots kept busy with `tries = 1`",
    "ten-step durable runs": "durable functions of ten steps",
    "unique dispatch, time against a plain one": "a unique dispatch's time, against a plain one's",
}
GROWTH_ROWS = {
    "drain over 500 queues": "`--queue '*'` over 500 queues: drain by one executor",
    "idle CPU over 500 queues": "the same: the worker's idle CPU",
    "server's idle CPU over 500 queues": "the same: the server's idle CPU",
    "CPU with 500 schedules": "500 schedules of 10 to 20 s: the worker's CPU",
    "server's CPU a job, 50,000 jobs into a snapshot": (
        "a snapshot open for 50,000 jobs: the server's CPU for a `tries = 1` job, against usual"
    ),
    "server's CPU a job, 100,000 jobs into a snapshot": "the same, open for 100,000 jobs",
    "drain beside a million just completed, share of usual": (
        "a million jobs just completed, and no vacuum: drain, against usual"
    ),
    "drain beside 10 million rows, share of usual": "10 million old jobs: drain, against usual",
    "dispatch beside 10 million rows, share of usual": "the same: single dispatch, against usual",
    "durable run's time, 5,000 steps against 500": "5,000 durable steps: time, against 500",
    "durable run's bytes, 5,000 steps against 500": "the same: bytes stored",
    "idle CPU beside 100,000 waiting runs": "100,000 waiting runs: the worker's idle CPU",
    "slowest page with a million rows": "a million rows: the dashboard's slowest page",
    "batch with two tags, share of usual": "two shared tags: bulk dispatch, against usual",
    "drain with two tags, share of usual": "the same: drain, against usual",
    "batch with tag_fields, share of usual": "two tags, one of them each job's own: bulk dispatch",
    "drain with tag_fields, share of usual": "the same: drain",
    "cancelling 100,000 by tag": "100,000 jobs cancelled by tag, beside busy workers",
    "drain while cancelling, share of usual": "the same: their drain, against usual",
    "a tag's first page among a million": "a million rows: a tag's first page",
    "a search of a million": "the same: a search of every payload",
    "worker memory": "a million jobs run: memory of a supervisor and one executor",
    "worker memory growth": "the same: its growth",
}
FAIRNESS_ROWS = {
    "wait behind a million jobs of another key": (
        "behind a million jobs of one key: the longest of five new keys' waits"
    ),
    "worst error in a key's share of 1,000 starts": (
        "weights of 1 to 4: the worst error in a share of 1,000 starts"
    ),
    "drain with 10 fair keys, share of usual": "10 keys: drain, against usual",
    "drain with 100,000 fair keys, share of usual": "100,000 keys of one job each: the same",
}
STREAM_ROWS = {
    "stream delay, median": "from `emit` to the reader: median",
    "stream delay, 99th percentile": "the same: 99th percentile",
}
MIGRATION_ROWS = {
    "migration of a million jobs": "the whole migration",
    "longest dispatch during a migration": "the slowest dispatch during it",
    "longest dispatch, migration behind an open transaction": (
        "the same, when a transaction open for 2 s holds the migration up"
    ),
    "longest dispatch with no migration": "the slowest dispatch in a second with no migration",
}


class Passages:
    """Each public method gives the passage of that name. What was not measured is left out."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._figures = {each.key: each for each in results.figures if each.contender != BASELINE}
        self._origin = self._ours("drain", "postgresql").origin
        self._marks: dict[str, str] = {}  # of the other origins that passages have shown so far

    def headline(self) -> str:
        def lead(database: str, peer: str) -> str:
            ratio = self._ours("drain", database).median / self._of("drain", peer, database).median
            return f"{_rounded(ratio, digits=2)} times as fast as {CLASSES[peer]}"

        text = (
            f"With every commit synced to disk, Queuety drains no-op jobs {lead('sqlite', 'huey')} "
            f"on SQLite, and {lead('postgresql', 'pgqueuer')} on PostgreSQL."
        )
        if ("drain", "pgqueuer", "far-postgresql") in self._figures:
            text += f" With that server 1 ms away, it is {lead('far-postgresql', 'pgqueuer')}."
        return _paragraph(text)

    def local_queues(self) -> str:
        return self._by_queue(LOCAL_COLUMNS, LOCAL)

    def far_queues(self) -> str:
        return self._by_queue(FAR_COLUMNS, FAR)

    def local_features(self) -> str:
        return self._by_database(LOCAL_ROWS, SQL_DATABASES)

    def far_features(self) -> str:
        return self._by_database(FAR_ROWS, FAR)

    def growth(self) -> str:
        return self._by_database(GROWTH_ROWS, SQL_DATABASES)

    def fairness(self) -> str:
        return self._by_database(FAIRNESS_ROWS, SQL_DATABASES)

    def streams(self) -> str:
        return self._by_database(STREAM_ROWS, SQL_DATABASES)

    def migrations(self) -> str:
        return self._by_database(MIGRATION_ROWS, SQL_DATABASES)

    def where_others_win(self) -> str:
        labels = {**LOCAL_COLUMNS, **FAR_COLUMNS, "ten-step runs": "Workflows", "import": "Import"}
        labels["ten-step durable runs"] = "Durable functions"
        losses = {label: "; ".join(self._losses(name)) for name, label in labels.items()}
        items = (f"- **{label}:** {text}." for label, text in losses.items() if text)
        return "\n".join(_paragraph(item, indent="  ") for item in items)

    def sizing_example(self) -> str:
        def share(name: str) -> str:
            return f"{_rounded(100 * EXAMPLE_RATE / self._ours(name, 'postgresql').median, 2)}%"

        return _paragraph(
            f"At {EXAMPLE_RATE} jobs a second on PostgreSQL, draining takes {share('drain')} of "
            f"the database. Dispatching one by one takes {share('single dispatch')}, which `batch` "
            f"cuts to {share('batch')}. With `tries = 1`, draining would take "
            f"{share('drain, tries = 1')}."
        )

    def setup(self) -> str:
        versions = [
            f"{LABELS[name]} {version.partition('-')[0]}"
            for name, version in self._results.databases.items()
            if name in LOCAL
        ]
        lines = [_paragraph(f"Measured with {self._origin}, {', '.join(versions)}.")]
        lines += [_paragraph(f"{mark} Measured with {each}.") for each, mark in self._marks.items()]
        rows = [
            [
                CLASSES[name] if name in OURS else f"{CLASSES[name]} {setup.version}",
                ", ".join(f"{key} {value}" for key, value in setup.settings["throughput"].items()),
                setup.durability,
            ]
            for name, setup in self._results.contenders.items()
            if name != BASELINE
        ]
        return "\n\n".join([*lines, _table(["Queue", "Drains with", "Durability"], rows, "---")])

    def _of(self, name: str, contender: str, database: str) -> Figure:
        return self._figures[name, contender, database]

    def _ours(self, name: str, database: str) -> Figure:
        return self._of(name, "queuety", database)

    def _cell(self, *key: str) -> str:
        if not (figure := self._figures.get(key)):  # type: ignore[arg-type]
            return ""
        suffix = SUFFIXES.get(figure.unit, f" {figure.unit}")
        value = _rounded(figure.median, digits=3 if figure.median >= 100 else 2)
        if figure.origin == self._origin:
            return f"{value}{suffix}"
        return f"{value}{suffix}{self._marks.setdefault(figure.origin, MARKS[len(self._marks)])}"

    def _by_queue(self, columns: Mapping[str, str], databases: Sequence[str]) -> str:
        rows = [
            [
                f"{'**Queuety**' if contender in OURS else label}, {_label(database)}",
                *(self._cell(name, contender, database) for name in columns),
            ]
            for contender, label in CLASSES.items()
            for database in databases
        ]
        return _table(["Queue", *columns.values()], rows)

    def _by_database(self, labels: Mapping[str, str], databases: Sequence[str]) -> str:
        rows = [
            [label, *(self._cell(name, "queuety", database) for database in databases)]
            for name, label in labels.items()
        ]
        return _table(["", *map(_label, databases)], rows)

    def _losses(self, name: str) -> Iterator[str]:
        for theirs in self._results.named(name):
            database = "postgresql" if theirs.database == "redis" else theirs.database
            ours = self._figures.get((name, "queuety", database))
            if theirs.contender in OURS or not ours:
                continue
            ratio = theirs.median / ours.median
            if ratio < 1 if ours.unit in LESS_IS_BETTER else ratio > 1:
                place = "" if database == NO_DATABASE else f" on {LABELS[theirs.database]}"
                cells = f"{self._cell(*theirs.key)} against {self._cell(*ours.key)}"
                yield f"{CLASSES[theirs.contender]}{place} ({cells})"


def _label(database: str) -> str:
    return LABELS[database.removeprefix("far-")]


def _rounded(value: float, digits: int) -> str:
    return f"{float(f'{value:.{digits}g}'):,f}".rstrip("0").rstrip(".")


def _paragraph(text: str, indent: str = "") -> str:
    return textwrap.fill(text, WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def _table(header: list[str], rows: list[list[str]], alignment: str = "---:") -> str:
    rule = ["---", *[alignment] * (len(header) - 1)]
    lines = (header, rule, *(row for row in rows if any(row[1:])))
    return "\n".join("|" + "".join(f" {cell} |" if cell else " |" for cell in row) for row in lines)
