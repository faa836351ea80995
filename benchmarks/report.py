"""The results as tables on a terminal."""

from rich import box
from rich.console import Console
from rich.table import Column, Table

from benchmarks.contenders.registry import CLASSES
from benchmarks.results import Results
from benchmarks.stores import LABELS
from benchmarks.targets import TARGETS, Verdict, verdicts


def print_report(results: Results, console: Console) -> None:
    console.print(_setups(results), _figures(results), _targets(results))


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.2f}"


def _setups(results: Results) -> Table:
    versions = (f"{LABELS[name]} {version}" for name, version in results.databases.items())
    table = _table("queue", "worker settings", "durability")
    table.caption = f"{results.machine}. {', '.join(versions)}"
    for name, setup in results.contenders.items():
        settings = (
            f"{goal}: " + ", ".join(f"{key}={value}" for key, value in values.items())
            for goal, values in setup.settings.items()
        )
        table.add_row(f"{CLASSES[name]} {setup.version}", "\n".join(settings), setup.durability)
    return table


def _figures(results: Results) -> Table:
    table = _table("figure", "queue", "database", _right("median"), "unit", _right("range"))
    for name in dict.fromkeys(figure.name for figure in results.figures):
        for row, figure in enumerate(sorted(results.named(name), key=lambda each: each.database)):
            table.add_row(
                "" if row else name,
                CLASSES[figure.contender],
                LABELS.get(figure.database),
                number(figure.median),
                figure.unit,
                f"{number(min(figure.samples))} to {number(max(figure.samples))}",
            )
    return table


def _targets(results: Results) -> Table:
    judged = list(verdicts(results))
    met = sum(verdict.met for verdict in judged)
    table = _table("figure", "database", "target", _right("measured"), "")
    table.caption = f"{met} met, {len(judged) - met} missed, {len(TARGETS) - len(judged)} not run"
    for verdict in judged:
        target, unit = verdict.target, _unit(verdict)
        against = f" {CLASSES.get(target.against, target.against)}" if target.against else ""
        table.add_row(
            target.figure,
            LABELS.get(target.database),
            f"{target.comparison} {target.bound:g}{unit}{against}",
            f"{number(verdict.value)}{unit}",
            "[green]met" if verdict.met else "[red]missed",
        )
    return table


def _unit(verdict: Verdict) -> str:
    return "x" if verdict.theirs else f" {verdict.ours.unit}"


def _table(*columns: str | Column) -> Table:
    return Table(*columns, box=box.SIMPLE_HEAD, caption_justify="left")


def _right(header: str) -> Column:
    return Column(header, justify="right")
