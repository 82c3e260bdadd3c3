"""A cluster that cannot finish its tasks ends the work with one line."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from catgut import CatgutError
from catgut.experiments import executors, search
from catgut.experiments.executors import Task, open_executor, run_tasks

distributed = pytest.importorskip("distributed")
TASK = Task(key="one", size=1, function=abs, arguments=(-1,))


@pytest.fixture
def empty_cluster(monkeypatch):
    monkeypatch.setattr(executors, "_SECONDS_BETWEEN_CHECKS", 0.05)
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with distributed.LocalCluster(n_workers=0, processes=False, protocol="tcp", **local) as cluster:
        yield cluster


def test_a_cluster_with_no_workers_points_to_the_checkpoint(empty_cluster, monkeypatch, tmp_path):
    monkeypatch.setattr(executors, "SECONDS_WITHOUT_WORKERS", 0.1)
    with (
        pytest.warns(UserWarning, match="no workers"),
        pytest.raises(CatgutError, match="no workers.*resume from the checkpoint .*saved.json$"),
    ):
        search(
            rules=["mult"],
            scheduler=empty_cluster.scheduler_address,
            checkpoint=tmp_path / "saved.json",
        )


@pytest.mark.filterwarnings("ignore:the Dask cluster has no workers")
def test_a_lost_scheduler(empty_cluster, monkeypatch):
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 2)
    closing = threading.Timer(0.3, empty_cluster.close)
    with (
        pytest.raises(CatgutError, match="scheduler (was|is) lost; resume$"),
        open_executor(None, empty_cluster.scheduler_address, None, advice="resume") as executor,
    ):
        closing.start()
        list(run_tasks(executor, [TASK]))
    closing.join()


def test_a_killed_worker_is_named_and_a_task_keeps_its_own_error():
    def fail(error):
        raise error

    def run(error):
        with ThreadPoolExecutor(1) as pool:
            list(run_tasks(pool, [Task(key="one", size=1, function=fail, arguments=(error,))]))

    with pytest.raises(CatgutError, match="a Dask worker has died"):
        run(distributed.KilledWorker("one", None, 3))
    with pytest.raises(ZeroDivisionError):
        run(ZeroDivisionError())
