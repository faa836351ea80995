"""Running a step's own code, in an executor."""
