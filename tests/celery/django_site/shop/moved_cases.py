"""What only holds after the move."""

from contextlib import suppress

from django.db import transaction
from django.test import TestCase, TransactionTestCase

from queuety import JobStateError
from queuety.celery import group
from queuety.integrations.django import app
from shop.models import Order
from shop.tasks import place


class Flushing(TestCase):
    def test_a_flush_runs_tasks(self):
        result = place.delay("tea")

        assert app.flush() == result.get(0) == 1

    def test_a_revocation_does_not_wait_for_the_tests_transaction(self):
        result = place.delay("tea")
        result.revoke()

        assert result.state == "REVOKED"


class Transactions(TransactionTestCase):
    databases = "__all__"

    def test_in_a_transaction_on_another_database_they_are_sent_at_once(self):
        tea = place.si("tea")
        with transaction.atomic(using="other"):
            for call in (tea, tea | tea, group(tea, tea)):
                call.delay()
            transaction.set_rollback(True, using="other")

        app.flush()
        assert Order.objects.count() == 5

    def test_a_rollback_takes_the_tasks_with_it(self):
        with suppress(ZeroDivisionError), transaction.atomic():
            place.delay("tea")
            (place.si("tea") | place.si("milk")).delay()
            raise ZeroDivisionError

        assert app.jobs() == []

    def test_a_commit_sends_them(self):
        with transaction.atomic():
            result = (place.si("tea") | place.si("milk")).delay()

        app.flush()
        assert result.get(0) == Order.objects.count() == 2

    def test_a_revocation_follows_the_commit(self):
        earlier = place.delay("tea")
        with transaction.atomic():
            result = place.delay("milk")
            result.revoke()
            earlier.revoke()

        assert (earlier.state, result.state) == ("REVOKED", "REVOKED")

    def test_waiting_before_the_commit_is_refused(self):
        if app._core.shared_connection():
            self.skipTest("a database in memory shows what is not committed")
        tea = place.si("tea")
        with transaction.atomic():
            for call in (tea, tea | tea, group(tea, tea)):
                with self.assertRaisesMessage(JobStateError, "before the transaction"):
                    call.delay().get(5)
