"""What a project's own tests can do. Run by `manage.py test`."""

from io import StringIO

from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.test import SimpleTestCase, TestCase, TransactionTestCase
from shop.jobs import Place, PlaceAsync, PlaceMany
from shop.models import Order

from queuety import ConfigurationError
from queuety.integrations.django import app
from queuety.testing import Clock


class Common:
    def setUp(self):
        assert app.jobs() == []  # no other test has left any behind

    def test_flush_runs_jobs_on_the_tests_rows(self):
        Order.objects.create(item="tea")
        Place.dispatch("jam")
        listing = app.dispatch("shop.items")

        assert app.stats()["pending"] == 2
        assert app.flush() == 2
        assert listing.result() == ["jam", "tea"]

    def test_a_job_rolls_back_with_its_block(self):
        with transaction.atomic():
            Place.dispatch("kept")
            with transaction.atomic():
                app.dispatch(Place("dropped"), connection=connection)
                transaction.set_rollback(True)

        assert [job.payload for job in app.jobs()] == [{"item": "kept"}]

    def test_a_database_error_spoils_only_its_job(self):
        order = Order.objects.create(item="tea")
        job = Place.dispatch("tea")
        app.flush()
        assert app.job(job).errors[0].type == "IntegrityError"

        order.delete()
        with Clock(app) as clock:
            clock.advance(60)
            app.flush()
        assert job.status() == "completed"

    def test_an_async_job_sees_the_tests_rows(self):
        Order.objects.create(item="tea")
        job = PlaceAsync.dispatch("jam")
        app.flush()

        assert job.result() == 2

    def test_limits_and_progress_work(self):
        first, second = PlaceMany.dispatch(200), PlaceMany.dispatch(1)
        app.flush()

        assert app.job(first).progress == {"placed": 200}
        assert Order.objects.count() == 200
        assert second.status() == "pending"

    async def test_adispatch(self):
        job = await Place.adispatch("tea")

        assert (await app.ajob(job)).payload == {"item": "tea"}

    def test_call_command(self):
        Place.dispatch("tea")
        call_command("queuety", "list", "--format", "json", stdout=(output := StringIO()))

        assert "shop.jobs.Place" in output.getvalue()
        with self.assertRaises(CommandError):
            call_command("queuety", "inspect", "987654", stderr=StringIO())

    def test_a_worker_is_refused(self):
        with self.assertRaisesRegex(ConfigurationError, r"app\.flush"):
            app.worker().start()


class InATransaction(Common, TestCase):
    pass


class InAnotherTransaction(Common, TestCase):
    pass


class WithCommits(Common, TransactionTestCase):
    pass


class WithNoDatabase(SimpleTestCase):
    def test_a_dispatch_is_refused(self):
        with self.assertRaisesRegex(AssertionError, "not allowed in SimpleTestCase"):
            Place.dispatch("tea")

    def test_the_fake_works(self):
        with app.fake() as fake:
            Place.dispatch("tea")

        fake.assert_dispatched(Place("tea"))
