"""The supervisor's side of its executors: their processes, pipes and deadlines."""
