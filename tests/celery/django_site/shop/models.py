from django.db import models


class Order(models.Model):
    class Item(models.TextChoices):
        TEA = "tea"

    item = models.CharField(max_length=20)
