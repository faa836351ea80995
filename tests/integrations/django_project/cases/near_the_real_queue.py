"""Tests that Django alone would let into the real queue. Run by `manage.py test`."""

from concurrent.futures import ThreadPoolExecutor
from unittest import TestCase as PlainTestCase

from django.db import transaction
from django.test import TestCase
from shop.jobs import Place

from queuety import ConfigurationError, OptionError
from queuety.integrations.django import app
from queuety.testing import scratch_database


class NoTestDatabase(PlainTestCase):
    def test_a_dispatch_is_refused_in_every_thread(self):
        with self.assertRaisesRegex(ConfigurationError, "real queue"):
            Place.dispatch("tea")
        with self.assertRaisesRegex(ConfigurationError, "real queue"), ThreadPoolExecutor() as pool:
            pool.submit(Place.dispatch, "tea").result()

    def test_a_scratch_database_takes_jobs_but_no_worker(self):
        with scratch_database(app):
            Place.dispatch("tea")
            self.assertEqual(app.stats()["pending"], 1)
            with self.assertRaisesRegex(ConfigurationError, r"app\.flush"):
                app.worker().start()


class AtItsOwnUrl(TestCase):
    def test_a_job_runs(self):
        Place.dispatch("tea")

        self.assertEqual(app.flush(), 1)
        self.assertEqual(len(app.jobs()), 1)

    test_and_is_gone_by_the_next_test = test_a_job_runs

    def test_a_block_cannot_be_joined_as_in_production(self):
        with transaction.atomic(), self.assertRaisesRegex(OptionError, "transaction.on_commit"):
            Place.dispatch("tea")
