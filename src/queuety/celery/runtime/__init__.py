"""What Celery's names do, in terms of jobs. Nothing here is public."""
