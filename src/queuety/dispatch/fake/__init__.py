"""What `app.fake()` puts in place of the dispatcher. `queuety.testing` exports its classes."""
