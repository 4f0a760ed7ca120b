"""One local worker process."""

import multiprocessing
import multiprocessing.connection
import os
import signal
import sys
import threading
import time

from iconoid.catalog.jobs import free_tasks
from iconoid.services.installation import Installation
from iconoid.services.tasks import run_task
from iconoid.settings import Settings

IDLE_SECONDS = 5  # then it exits, and its memory is free again
POLL_SECONDS = 0.05


def work(settings: Settings, niceness: int) -> None:
    signal.signal(signal.SIGTERM, _stop)
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    os.nice(niceness)
    installation, busy_at = Installation(settings), time.monotonic()
    while time.monotonic() - busy_at < IDLE_SECONDS:
        with installation.database.read() as connection:
            numbers = free_tasks(connection, 1)
        if numbers:
            run_task(installation, numbers[0])
            busy_at = time.monotonic()
        else:
            time.sleep(POLL_SECONDS)


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second one must not interrupt handing the task back
    sys.exit()


def _stop_with_parent() -> None:
    """A parent that is killed outright cannot stop its workers."""
    if parent := multiprocessing.parent_process():
        multiprocessing.connection.wait([parent.sentinel])
        os.kill(os.getpid(), signal.SIGTERM)
