"""What the app reports: job records, counts, queues, limits and metrics."""
