from unittest import mock

from celery import current_app
from celery.contrib.django.task import DjangoTask
from django.conf import settings
from django.test import TestCase, override_settings
from django.utils.translation import gettext_lazy

from shop.models import Order
from shop.tasks import place


class Placing(TestCase):
    def test_it_is_queued(self):
        assert place.delay("tea").id
        assert not Order.objects.exists()

    def test_discovery(self):
        current_app.autodiscover_tasks(force=True)
        current_app.autodiscover_tasks(lambda: settings.INSTALLED_APPS, force=True)

        assert isinstance(current_app.tasks["shop.tasks.place"], DjangoTask)

    @override_settings(CELERY_TASK_ALWAYS_EAGER=True)
    def test_eagerly(self):
        assert place.delay(Order.Item.TEA).get() == 1
        assert place.delay(gettext_lazy("tea")).get() == 2
        assert Order.objects.filter(item="tea").count() == 2

    @mock.patch("shop.tasks.place.delay")
    def test_on_commit(self, delay):
        with self.captureOnCommitCallbacks(execute=True):
            assert place.delay_on_commit("tea") is None
            delay.assert_not_called()
        delay.assert_called_once_with("tea")

    @mock.patch.object(place, "apply_async")
    def test_a_mocked_signature(self, apply_async):
        place.s("tea").delay()

        assert apply_async.call_args.args[0] == ("tea",)
