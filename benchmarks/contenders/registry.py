import pkgutil

from benchmarks.contenders.base import Contender

BASELINE = "baseline"  # Queuety at another commit
OURS = ("queuety", BASELINE)
CLASSES = {
    "queuety": "Queuety",
    BASELINE: "Baseline",
    "huey": "Huey",
    "pgqueuer": "PgQueuer",
    "procrastinate": "Procrastinate",
    "dramatiq": "Dramatiq",
    "celery": "Celery",
    "dbos": "DBOS",
}


def load(name: str) -> type[Contender]:
    """Import only this contender, so that no worker carries another's libraries."""
    name = "queuety" if name == BASELINE else name
    contender: type[Contender] = pkgutil.resolve_name(
        f"benchmarks.contenders.{name}:{CLASSES[name]}"
    )
    return contender
