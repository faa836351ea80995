"""Running a durable function against its history, in an executor."""
