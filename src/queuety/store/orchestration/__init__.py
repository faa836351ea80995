"""The rows of tracked batches, schedules and workflow runs."""
