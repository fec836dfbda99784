"""Building on a Dask cluster on loopback."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster, WorkerPlugin

from tests.support.building import error_message, random_text, run
from tests.support.writing import write


@pytest.fixture
def client(tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / "dask"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def build(tmp_path):
    sources = [write(tmp_path / f"{seed}.txt", random_text(3000, seed)) for seed in range(3)]
    (tmp_path / "shared").mkdir()

    def build(name, client=None):
        where = ("--scheduler", client.scheduler.address, "--scratch", "shared") if client else ()
        return run("foreword-model", "build", *sources, "-o", name, *where, cwd=tmp_path)

    return build


def test_the_model_is_the_same_although_workers_die_before_they_report(client, build, tmp_path):
    class DiesOnceInEachStep(WorkerPlugin):
        def transition(self, key, start, finish, **_):
            kinds = ("tally", "counts")  # files that reading and sorting write
            reached = sum(any(tmp_path.glob(f"shared/*/*.{kind}")) for kind in kinds)
            if finish == "memory" and not (note := tmp_path / f"died{reached}").exists():
                note.touch()
                os._exit(1)

    client.register_plugin(DiesOnceInEachStep())
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(build, ["local", "remote"], [None, client]))
    assert [result.returncode for result in results] == [0, 0], results[1].stderr
    assert len(list(tmp_path.glob("died*"))) == 2
    assert (tmp_path / "remote").read_bytes() == (tmp_path / "local").read_bytes()
    assert not any((tmp_path / "shared").iterdir())


def test_a_worker_that_cannot_see_the_scratch_folder_is_named(client, build, tmp_path):
    def blind():
        os.access = lambda *_: False

    worker = min(client.scheduler_info()["workers"])
    client.run(blind, workers=[worker])
    assert f"{worker} cannot see the scratch folder" in error_message(build("model", client))
    assert not (tmp_path / "model").exists()


def test_a_cluster_needs_a_shared_folder(tmp_path):
    command = (
        "build",
        write(tmp_path / "a.txt"),
        "-o",
        tmp_path / "m",
        "--scheduler",
        "127.0.0.1:1",
    )
    assert "--scratch" in run("foreword-model", *command).stderr
