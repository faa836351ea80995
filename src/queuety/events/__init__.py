"""Telling users' callbacks what happens to jobs."""
