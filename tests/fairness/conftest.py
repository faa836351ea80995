import pytest


class Tenants:
    """Dispatches jobs named for their key, such as a0 and a1, and notes their starts."""

    def __init__(self, app):
        self.app = app
        self.started = []
        self.on_start = lambda name: None
        self._numbers = {}
        app.register("work", self._start)

    def send(self, key, count=1, **options):
        """The key `-` stands for none."""
        first = self._numbers.get(key, 0)
        self._numbers[key] = first + count
        options = {"handler": "work", "fair_key": None if key == "-" else key, **options}
        names = (f"{key}{number}" for number in range(first, first + count))
        return self.app.batch({"payload": {"name": name}, **options} for name in names)

    @property
    def keys(self):
        return [name[0] for name in self.started]

    def are_oldest_first(self):
        return all(
            [name for name in self.started if name[0] == key] == [f"{key}{n}" for n in range(count)]
            for key, count in self._numbers.items()
        )

    def _start(self, payload):
        self.started.append(payload["name"])
        self.on_start(payload["name"])


@pytest.fixture
def tenants(app):
    return Tenants(app)
