"""Sets of jobs that are counted as they finish, with callbacks."""
