"""A real Dask scheduler and worker processes, on 127.0.0.1."""

import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from distributed import Client

from tests.support.ports import free_port


class Dask:
    def __init__(self, folder):
        self.folder, self.address, self.workers = folder, f"tcp://127.0.0.1:{free_port()}", []
        private = ("--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        self._private = ("--host", "127.0.0.1", *private)
        self.scheduler = self._start("scheduler", "--port", self.address.rpartition(":")[2])

    def _start(self, *words):
        command = [sys.executable, "-m", "dask", *words, *self._private]
        return subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def scale(self, count):
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        options = ("--nthreads", "1", "--no-nanny", "--memory-limit", "0", "--local-directory", self.folder)
        self.workers += [self._start("worker", self.address, *options) for _ in range(count - len(self.workers))]
        with Client(self.address, timeout=90, set_as_default=False) as client:
            deadline = time.monotonic() + 90
            while len(client.nthreads()) != count:
                assert time.monotonic() < deadline, "the workers did not start"
                time.sleep(0.1)


@contextmanager
def running_dask(folder):
    cluster = Dask(folder)
    try:
        yield cluster
    finally:
        for process in (*cluster.workers, cluster.scheduler):
            process.kill()
            process.wait()


@pytest.fixture(scope="session")
def _dask(tmp_path_factory):
    with running_dask(tmp_path_factory.mktemp("dask")) as cluster:
        yield cluster


@pytest.fixture
def dask(_dask):
    _dask.scale(2)
    return _dask
