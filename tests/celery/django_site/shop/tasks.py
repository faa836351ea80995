from celery import shared_task

from shop.models import Order


@shared_task
def place(item):
    Order.objects.create(item=item)
    return Order.objects.count()
