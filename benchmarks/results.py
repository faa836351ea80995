"""The raw figures, and the JSON file that keeps them from one run to the next."""

import os
import platform
import statistics
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import msgspec
import psutil

NO_DATABASE = ""


class Figure(msgspec.Struct):
    name: str
    contender: str
    database: str
    unit: str
    samples: list[float]
    measured_at: datetime
    origin: str = ""  # the version of Queuety and the machine, since runs are merged

    @property
    def key(self) -> tuple[str, str, str]:
        return self.name, self.contender, self.database

    @property
    def median(self) -> float:
        return statistics.median(self.samples)


class Setup(msgspec.Struct):
    """How one contender was run."""

    version: str
    durability: str
    settings: dict[str, dict[str, Any]]


class Results(msgspec.Struct):
    machine: str = ""
    databases: dict[str, str] = msgspec.field(default_factory=dict)
    contenders: dict[str, Setup] = msgspec.field(default_factory=dict)
    figures: list[Figure] = msgspec.field(default_factory=list)

    @classmethod
    def load(cls, path: Path) -> Self:
        return msgspec.json.decode(path.read_bytes(), type=cls)

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.format(msgspec.json.encode(self), indent=2) + b"\n")

    def merge(self, other: "Results") -> None:
        """Where both have a figure, the one measured later stays."""
        self.machine = other.machine or self.machine
        self.databases |= other.databases
        self.contenders |= other.contenders
        figures = {figure.key: figure for figure in self.figures}
        for figure in other.figures:
            if figure.key not in figures or figure.measured_at > figures[figure.key].measured_at:
                figures[figure.key] = figure
        self.figures = list(figures.values())

    def named(self, name: str) -> list[Figure]:
        return [figure for figure in self.figures if figure.name == name]


def describe_machine() -> str:
    gibibytes = psutil.virtual_memory().total / 2**30
    return (
        f"{os.cpu_count()} cores ({_processor()}), {gibibytes:.0f} GiB, "
        f"{platform.system()}, Python {platform.python_version()}"
    )


def _processor() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()
