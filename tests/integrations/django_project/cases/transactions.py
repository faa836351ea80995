"""Run by plain unittest, so that Queuety behaves as it does in production."""

from unittest import TestCase

import django
from asgiref.sync import async_to_sync
from django.db import transaction

from queuety import JobStateError, OptionError

django.setup()

from shop.jobs import Place  # noqa: E402
from shop.models import Order  # noqa: E402

from queuety.integrations.django import app  # noqa: E402


def step(state):
    return {}


def items():
    return sorted(job.payload["item"] for job in app.jobs(status="pending"))


class Clean(TestCase):
    def tearDown(self):
        Order.objects.all().delete()
        for job in app.jobs(status="pending"):
            app.cancel(job)


class SameDatabase(Clean):
    def test_outside_a_block_the_job_is_written_at_once(self):
        Place.dispatch("tea")

        assert items() == ["tea"]

    def test_the_job_appears_with_the_commit(self):
        with transaction.atomic():
            Order.objects.create(item="tea")
            job = Place.dispatch("jam")
            assert items() == []
            with self.assertRaisesRegex(JobStateError, "commits"):
                job.result()

        assert items() == ["jam"]

    def test_every_kind_of_dispatch_rolls_back(self):
        with transaction.atomic():
            Place.dispatch("one")
            app.batch([Place("two"), Place("three")])
            app.chain([Place("four"), Place("five")]).dispatch()
            app.create_batch([Place("six")]).dispatch()
            async_to_sync(Place.adispatch)("seven")
            app.workflow("eight").then(step).dispatch()
            app.schedule("nine", Place("nine"), every=3600)
            app.run_schedule("nine")
            transaction.set_rollback(True)

        assert app.jobs(status="pending") == []

    def test_savepoints_count(self):
        with transaction.atomic():
            Place.dispatch("kept")
            with self.assertRaises(ZeroDivisionError), transaction.atomic():
                Place.dispatch("dropped")
                raise ZeroDivisionError

        assert items() == ["kept"]

    def test_connection_false_ignores_the_block(self):
        with transaction.atomic():
            app.dispatch(Place("tea"), connection=False)
            transaction.set_rollback(True)

        assert items() == ["tea"]

    def test_a_transaction_without_a_block_is_joined(self):
        transaction.set_autocommit(False)
        Order.objects.create(item="tea")
        Place.dispatch("jam")
        transaction.rollback()
        transaction.set_autocommit(True)

        assert items() == []


class AnotherDatabase(Clean):
    def test_a_dispatch_inside_a_block_is_refused(self):
        with transaction.atomic(), self.assertRaisesRegex(OptionError, "transaction.on_commit"):
            Place.dispatch("tea")

        assert items() == []

    def test_the_two_ways_round_it(self):
        with transaction.atomic():
            transaction.on_commit(lambda: Place.dispatch("later"))
            app.dispatch(Place("now"), connection=False)
            assert items() == ["now"]

        assert items() == ["later", "now"]
