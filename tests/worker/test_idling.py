from tests.worker.sample_jobs import Nothing


def test_a_worker_stays_idle_beside_jobs_that_it_may_not_run(app, start_worker, diary):
    app.batch(Nothing.pending().on_queue(queue) for queue in ["paused", "unserved"] * 10_000)
    app.pause("paused")
    worker = start_worker("tests.worker.counting_app", "--queue", "default,paused")
    worker.wait_for_log("which no worker serves")

    queries = diary.wait_for("query", len(diary.entries()) + 1)
    began = queries[-1].at
    while queries[-1].at < began + 2:
        queries = diary.wait_for("query", len(queries) + 1)

    # It looks at most ten times a second, once it has slowed down; a spinning worker, thousands.
    assert sum(began < query.at < began + 2 for query in queries) < 100
    assert max(query.rows for query in queries) < 10
    assert app.stats()["pending"] == 20_000
