"""What Celery has for particular frameworks."""
