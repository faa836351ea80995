worker_prefetch_multiplier = 1
task_track_started = True
task_serializer = "json"
imports = ["proj.watched"]
