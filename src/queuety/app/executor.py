"""The program that a supervisor starts for each executor."""

from queuety.app.loading import load_app
from queuety.worker.executor.process import main

if __name__ == "__main__":
    main(lambda spec, database: load_app(spec, database)._core)
