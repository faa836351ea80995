"""The fixtures beside pytest-django's."""

import pytest
from django.db import transaction
from shop.jobs import Place
from shop.models import Order


@pytest.mark.parametrize("again", range(2))
def test_the_queue_is_in_the_test_database(queuety_app, queuety_clock, again):
    with transaction.atomic():
        Place.pending("tea").delay(60).dispatch()
    assert queuety_app.flush() == 0
    queuety_clock.advance(60)

    assert queuety_app.flush() == 1
    assert Order.objects.get().item == "tea"


def test_without_a_database_a_dispatch_is_refused():
    with pytest.raises(RuntimeError, match="Database access not allowed"):
        Place.dispatch("tea")
