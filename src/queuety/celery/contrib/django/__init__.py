"""What Celery has for Django."""
