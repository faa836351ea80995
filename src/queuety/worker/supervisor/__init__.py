"""The process that talks to the database and feeds the executors. It runs no job."""
