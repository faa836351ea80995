"""Building a workflow, and checking it into a plan."""
