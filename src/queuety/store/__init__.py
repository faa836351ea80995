"""The schema, and one module per transition. The only SQL.

A module here is imported when first used, as in `store.manage.retry`. SQLAlchemy costs half a
second and 30 MB, which `import queuety` and a plain executor should not pay.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from queuety.store import browsing as browsing
    from queuety.store import burials as burials
    from queuety.store import callers as callers
    from queuety.store import census as census
    from queuety.store import controls as controls
    from queuety.store import counts as counts
    from queuety.store import enqueue as enqueue
    from queuety.store import lines as lines
    from queuety.store import linking as linking
    from queuety.store import manage as manage
    from queuety.store import recovery as recovery
    from queuety.store import reports as reports
    from queuety.store import requests as requests
    from queuety.store import rollups as rollups
    from queuety.store import states as states
    from queuety.store import store as store
    from queuety.store import sweeps as sweeps
    from queuety.store import usage as usage
else:

    def __getattr__(name):
        if name.startswith("_"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
