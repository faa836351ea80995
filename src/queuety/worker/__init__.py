"""A supervisor, which talks to the database, and its executors, which run the jobs."""
