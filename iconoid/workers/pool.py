"""Worker processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess

from iconoid.catalog.tasks import count_held, free_tasks
from iconoid.isolation import decoders
from iconoid.logs import log_as_json
from iconoid.services.installation import Installation
from iconoid.services.repeating import repeating
from iconoid.settings import Settings
from iconoid.workers.polling import poll_for_tasks

POLL_SECONDS = 0.2
STOP_SECONDS = 5  # for a worker to hand its task back


@contextmanager
def local_workers(installation: Installation, niceness: int = 0, json_logs: bool = False) -> Iterator[None]:
    """Up to one a core, started when there are tasks for them. None where a broker carries the tasks elsewhere."""

    def wanted(alive: int) -> int:
        """Starting one costs a second, so none is started for a task that an idle one will take."""
        with installation.database.read() as connection:
            free = len(free_tasks(connection, installation.settings.cores))
            return free and free - max(0, alive - count_held(connection))

    if installation.settings.broker_url:
        yield
    else:
        with processes(poll_for_tasks, installation.settings, wanted, niceness, json_logs):
            yield


@contextmanager
def processes(
    work: Callable[[Settings], None], settings: Settings, wanted: Callable[[int], int], niceness: int, json_logs: bool
) -> Iterator[None]:
    """While the block runs. `wanted` is asked again and again how many more to start, given how many are alive."""
    context = multiprocessing.get_context("spawn")  # a fork would hang on the threads of faiss, OpenMP and obstore
    workers: list[BaseProcess] = []

    def supervise() -> None:
        # Ctrl-C reaches every process of the terminal, but the parent decides, and sends SIGTERM. Workers inherit
        # this thread's mask, so it covers their start-up too.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        workers[:] = [worker for worker in workers if worker.is_alive()]
        room = settings.cores - len(workers)
        for _ in range(room and min(room, wanted(len(workers)))):
            worker = context.Process(target=_begin, args=(work, settings, niceness, json_logs), daemon=True)
            worker.start()
            workers.append(worker)

    resource_tracker.ensure_running()  # started by the first worker, it would undo the mask
    try:
        with repeating("start workers", supervise, POLL_SECONDS):
            yield
    finally:
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join(STOP_SECONDS)
            worker.kill()


def _begin(work: Callable[[Settings], None], settings: Settings, niceness: int, json_logs: bool) -> None:
    signal.signal(signal.SIGTERM, stop_working)
    stop_with_parent()
    os.nice(niceness)
    if json_logs:
        log_as_json()
    with suppress(SystemExit):
        work(settings)
    decoders.close()
    os._exit(0)  # taking its libraries apart would add a fifth to the cost of starting it


def stop_working(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second one must not interrupt handing the task back
    raise SystemExit


def stop_with_parent() -> None:
    """For a spawned process to call. A parent that is killed outright cannot stop its children."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
