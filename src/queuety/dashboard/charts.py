"""The overview's charts, laid out for a template to draw as SVG."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import floor, log10

from queuety import Activity
from queuety.dashboard import wording

MOST_BARS = 61


@dataclass(frozen=True)
class Bar:
    height: float  # from 0 to 100
    label: str


@dataclass(frozen=True)
class Chart:
    title: str
    tone: str
    figure: str
    caption: str
    top: str  # what a bar of full height stands for
    bars: list[Bar]


@dataclass(frozen=True)
class _Span:
    minutes: Sequence[Activity]

    @property
    def start(self) -> datetime:
        return self.minutes[0].at

    @property
    def completed(self) -> int:
        return sum(minute.completed for minute in self.minutes)

    @property
    def failed(self) -> int:
        return sum(minute.failed for minute in self.minutes)

    @property
    def mean_wait(self) -> float:
        waited = sum((m.mean_wait or 0) * (m.completed + m.failed) for m in self.minutes)
        return waited / (self.completed + self.failed or 1)


def charts(minutes: Sequence[Activity]) -> list[Chart]:
    whole, step = _Span(minutes), max(1, len(minutes) // (MOST_BARS - 1))
    spans = [_Span(minutes[start : start + step]) for start in range(0, len(minutes), step)]
    attempts = whole.completed + whole.failed
    return [
        Chart(
            *("Throughput", "accent", wording.number(whole.completed), "completed"),
            *_plot(spans, lambda span: span.completed / len(span.minutes), _rate, least=2),
        ),
        Chart(
            *("Failures", "bad", wording.number(whole.failed)),
            f"{wording.percent(whole.failed / (attempts or 1))} of attempts",
            *_plot(spans, lambda span: span.failed / len(span.minutes), _rate, least=2),
        ),
        Chart(
            *("Waiting time", "warn", wording.duration(whole.mean_wait), "on average"),
            *_plot(spans, lambda span: span.mean_wait, wording.duration, least=0.01),
        ),
    ]


def _plot(
    spans: Sequence[_Span],
    measure: Callable[[_Span], float],
    say: Callable[[float], str],
    least: float,
) -> tuple[str, list[Bar]]:
    values = [measure(span) for span in spans]
    top = _round_up(max(*values, least))
    bars = [
        # Give any count above zero a visible bar.
        Bar(round(max(100 * value / top, 1.5), 1) if value else 0, f"{at:%H:%M} UTC: {say(value)}")
        for value, at in zip(values, (span.start for span in spans), strict=True)
    ]
    return say(top), bars


def _rate(value: float) -> str:
    return f"{wording.compact(value)}/min"


def _round_up(value: float) -> float:
    power = 10.0 ** floor(log10(value))
    return next(step * power for step in (1, 1.2, 1.6, 2, 3, 4, 6, 8, 10) if step * power >= value)
