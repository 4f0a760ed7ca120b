"""Local worker processes, started when there are tasks for them."""

import multiprocessing
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess

from iconoid.catalog.jobs import free_tasks
from iconoid.services.installation import Installation
from iconoid.workers.process import work

POLL_SECONDS = 0.2
STOP_SECONDS = 5  # for a worker to hand its task back


@contextmanager
def local_workers(installation: Installation, niceness: int = 0) -> Iterator[None]:
    """Up to one a core while the block runs. A worker that dies is replaced."""
    context = multiprocessing.get_context("spawn")  # a fork would hang on the threads of faiss and OpenMP
    stopping = threading.Event()
    workers: list[BaseProcess] = []

    def supervise() -> None:
        # Ctrl-C reaches every process of the terminal, but the parent decides, and sends SIGTERM. Workers inherit
        # this thread's mask, so it covers their start-up too. Starting the tracker later would undo it.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        while not stopping.is_set():
            workers[:] = [worker for worker in workers if worker.is_alive()]
            with installation.database.read() as connection:
                waiting = free_tasks(connection, installation.settings.cores - len(workers))
            for _ in waiting:
                worker = context.Process(target=work, args=(installation.settings, niceness), daemon=True)
                worker.start()
                workers.append(worker)
            stopping.wait(POLL_SECONDS)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join(STOP_SECONDS)
            worker.kill()
