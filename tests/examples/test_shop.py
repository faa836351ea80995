import sys
from importlib import import_module

import pytest
from fastapi.testclient import TestClient

from harness.waiting import wait_until

DRIVERS = {"sqlite": "aiosqlite", "postgresql": "psycopg", "mysql": "aiomysql"}
BASKET = {"reference": "A-1", "lines": [{"product": "tea", "quantity": n} for n in (2, 3)]}


@pytest.fixture
def shop(database_url, database_kind, monkeypatch):
    url = database_url.replace("://", f"+{DRIVERS[database_kind]}://", 1)
    monkeypatch.setenv("SHOP_DATABASE_URL", url)
    module = import_module("examples.shop")
    with module.app:
        yield module
    del sys.modules["examples.shop"]


def test_an_order_and_its_job_are_saved_together(shop):
    with TestClient(shop.api) as client:
        assert client.post("/orders", json=BASKET).status_code == 202
        assert client.post("/orders", json=BASKET).status_code == 409
        assert client.post("/orders", json={**BASKET, "lines": []}).status_code == 422
        wait_until(lambda: client.get("/orders/A-1").json()["status"] == "completed")

        shown = client.get("/orders/A-1").json()
        assert shown == {"parcels": 5, "status": "completed", "progress": {"packed": 2, "of": 2}}
        assert client.get("/orders/B-2").status_code == 404

    assert len(shop.app.jobs()) == 1
    assert shop.app.workers() == []
