"""Worker processes, which must never hold up the engine's thread."""

import time
from operator import methodcaller

from foreword.runtime.background import Host, Worker


def never_read(connection):
    connection.send("started")
    time.sleep(600)


def test_sending_does_not_wait_for_a_worker_that_reads_nothing():
    host, received = Host(), []
    worker = Worker(host, never_read, methodcaller("recv"), received.append)
    try:
        for _ in range(1000):  # far more than any pipe holds
            worker.send(bytes(10_000))
        host.run_next()
        assert received == ["started"]
    finally:
        worker.stop()
