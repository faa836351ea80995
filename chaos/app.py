"""What the workers load."""

from chaos import guarantees, sabotage
from queuety import Queuety

_chosen = guarantees.chosen()
app = Queuety(**{name: value for each in _chosen for name, value in each.settings.items()})

for guarantee in _chosen:
    if guarantee.declare:
        guarantee.declare(app)

sabotage.apply()
