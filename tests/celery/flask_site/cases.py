from factory import create_app, create_app_in_the_older_way, greet


def test_a_shared_task_follows_the_latest_app():
    for greeting in ("hello", "hi"):
        create_app(greeting)
        assert greet.delay().get() == greeting


def test_older_names_and_an_assigned_base():
    tasks = create_app_in_the_older_way()

    assert greet.delay().get() == tasks.conf["GREETING"] == "hail"
