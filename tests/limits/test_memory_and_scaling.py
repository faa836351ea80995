import time

import pytest

from harness.waiting import wait_until
from queuety.worker.pool import memory
from queuety.worker.pool.scaling import GROW_AFTER
from tests.limits import limited_jobs
from tests.limits.limited_jobs import Hoard, Hold, Ticking

pytestmark = pytest.mark.slow

MB = 2**20
VERSION_2 = "0::/pod/worker", "pod", "memory.max", "memory.current", "inactive_file"
VERSION_1 = (
    *("4:memory:/docker/abc", "memory"),
    *("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)
on_one_database = pytest.mark.databases("sqlite")


@pytest.fixture
def container(tmp_path, monkeypatch):
    """`container(used)` puts this process, and its workers, in a container of 1000 MB."""
    monkeypatch.setenv("TEST_CGROUPS", str(tmp_path))
    monkeypatch.setattr(memory, "CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(memory, "OWN_CGROUPS", tmp_path / "own")

    def fill(used, cache=0, version=VERSION_2):
        own, folder, limit_file, usage_file, cache_field = version
        files = {
            "own": f"1:cpu:/\n{own}",
            f"{folder}/{limit_file}": 1000 * MB,
            f"{folder}/{usage_file}": used * MB,
            f"{folder}/memory.stat": f"anon 5\n{cache_field} {cache * MB}",
        }
        (tmp_path / folder).mkdir(exist_ok=True)
        for name, content in files.items():
            (tmp_path / "next").write_text(f"{content}\n")
            (tmp_path / "next").replace(tmp_path / name)

    return fill


def wait_for_chances_to_claim_and_grow(app):
    """However slow the machine is, a worker that would do either has done so on return.

    It saves a `Ticking` job's progress in the transaction in which it claims, and sizes its pool
    before it begins the next. So each newly saved time proves one more turn of its loop.
    """

    def wait_for_progress(after):
        wait_until(lambda: any(saved_at(job) > after for job in app.jobs(status="processing")))

    def saved_at(job):
        return (job.progress or {}).get("at", 0)

    # Two turns to see a backlog, one when it is old enough, and one to have acted on that.
    for seconds in (0, 0, GROW_AFTER, 0):
        wait_for_progress(after=time.time() + seconds)


@pytest.mark.parametrize("version", [VERSION_1, VERSION_2])
def test_a_limit_on_an_enclosing_cgroup_counts_and_its_cache_is_free(container, version):
    container(used=950, cache=30, version=version)

    assert memory.Memory().spare_megabytes(0) == -20  # a tenth is kept in reserve


@on_one_database
def test_a_worker_short_of_memory_claims_only_when_idle(app, start_worker, diary, container):
    container(used=950)
    app.batch([Hold("first"), Ticking("rest"), Ticking("rest"), Ticking("rest")])
    worker = start_worker(limited_jobs, "--concurrency=2", "--max-workers=2")
    diary.wait_for("first")
    diary.signal("first")
    diary.wait_for("rest")

    wait_for_chances_to_claim_and_grow(app)
    assert (app.stats()["processing"], app.stats()["pending"]) == (1, 2)
    assert diary.events() == ["first", "rest"]
    assert len(worker.family()) == 2
    assert "Memory is short" in worker.log

    container(used=100)
    assert len({entry.pid for entry in diary.wait_for("rest", 3)}) == 2


@on_one_database
def test_a_process_past_its_memory_limit_is_replaced_after_its_job(app, start_worker):
    start_worker(limited_jobs, worker_max_memory=100)

    pids = [Hoard.dispatch(megabytes).result(timeout=60) for megabytes in (1, 120, 1)]

    assert pids[0] == pids[1] != pids[2]


@on_one_database
def test_the_pool_follows_the_backlog_but_not_jobs_that_are_held_back(app, start_worker, diary):
    app.batch(app.pending(Ticking()).concurrency_group("one", 1) for _ in range(3))
    worker = start_worker(limited_jobs, "--min-workers=1", "--max-workers=3")
    diary.wait_for("hold")
    wait_for_chances_to_claim_and_grow(app)
    assert len(worker.family()) == 1 + 1

    app.batch(Hold() for _ in range(4))
    assert len({entry.pid for entry in diary.wait_for("hold", 3)}) == 3
    wait_for_chances_to_claim_and_grow(app)
    assert len(worker.family()) == 1 + 3

    diary.signal("hold")
    wait_until(lambda: app.stats()["completed"] == 7 and len(worker.family()) == 1 + 1)
