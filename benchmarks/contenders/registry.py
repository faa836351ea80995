import pkgutil

from benchmarks.contenders.base import Contender

CLASSES = {
    "queuety": "Queuety",
    "huey": "Huey",
    "pgqueuer": "PgQueuer",
    "procrastinate": "Procrastinate",
    "dramatiq": "Dramatiq",
    "celery": "Celery",
    "dbos": "DBOS",
}


def load(name: str) -> type[Contender]:
    """Import only this contender, so that no worker carries another's libraries."""
    contender: type[Contender] = pkgutil.resolve_name(
        f"benchmarks.contenders.{name}:{CLASSES[name]}"
    )
    return contender
