"""Celery carries the numbers of tasks to workers. The tasks stay in SQL, so Redis may lose or repeat anything."""

import logging
import os
import signal
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from celery import Celery, signals
from celery.exceptions import SecurityWarning
from kombu.exceptions import OperationalError
from redis import Redis, RedisError

from iconoid.catalog.tasks import free_tasks, take_for_sending
from iconoid.errors import Outage
from iconoid.services.installation import Installation
from iconoid.services.tasks import run_task
from iconoid.settings import Settings
from iconoid.workers.pool import stop_working

QUEUE, TASK = "iconoid.tasks", "iconoid.run_task"
_QUEUED = 16  # at most about this many wait in Redis, so that a new job soon has its turn
_TIMEOUTS = {"socket_connect_timeout": 2, "socket_timeout": 10}

log = logging.getLogger(__name__)


class Broker:
    def __init__(self, installation: Installation) -> None:
        assert installation.settings.broker_url
        url = installation.settings.broker_url.get_secret_value()
        self._database, self._redis = installation.database, Redis.from_url(url, **_TIMEOUTS)
        for name in [name for name in os.environ if name.startswith("CELERY_")]:  # another app's would overrule `url`
            del os.environ[name]
        self.celery = Celery("iconoid", broker=url, set_as_current=False)
        self.celery.conf.update(
            task_default_queue=QUEUE,
            task_acks_late=True,
            task_publish_retry=False,  # the next sweep does it
            worker_prefetch_multiplier=1,
            worker_enable_remote_control=False,
            broker_connection_max_retries=None,
            broker_transport_options=_TIMEOUTS,
        )
        if url.startswith("rediss:") and "ssl_cert_reqs" not in url:  # Celery would not check the certificate
            self.celery.conf.broker_use_ssl = {"ssl_cert_reqs": "required"}

    def waiting(self) -> int:
        """Tasks in Redis that no worker has taken."""
        with _translated():
            return self._redis.llen(QUEUE)

    def sweep(self) -> None:
        """Send the tasks that are new, whose worker has died, or that were sent and never arrived."""
        with self._database.read() as connection:
            if not free_tasks(connection, 1) or (room := _QUEUED - self.waiting()) <= 0:
                return
        with self._database.write() as connection:
            numbers = take_for_sending(connection, room)
        with _translated():
            for number in numbers:
                self.celery.send_task(TASK, (number,), ignore_result=True)


def take_from_broker(settings: Settings) -> None:
    """One Celery worker, which runs its tasks in this very process."""
    installation = Installation(settings)
    broker = Broker(installation)

    @broker.celery.task(name=TASK, ignore_result=True)
    def run(number: int) -> None:
        with suppress(Outage):  # which the supervisor's own sweeps report
            run_task(installation, number)
            broker.sweep()  # so that the next stage need not wait for one

    @signals.worker_ready.connect
    def ready(**_: object) -> None:
        signal.signal(signal.SIGTERM, stop_working)  # Celery would let a task run on; handing it back is quicker
        log.info("Taking tasks from the broker")

    warnings.filterwarnings("ignore", category=SecurityWarning)  # for root, it advises an option of its own command
    signals.setup_logging.connect(lambda **_: None, weak=False)  # tells Celery to leave the logs as they are
    alone: dict[str, Any] = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    broker.celery.Worker(pool_cls="solo", concurrency=1, quiet=True, redirect_stdouts=False, **alone).start()


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (RedisError, OperationalError) as error:
        raise Outage(f"the broker cannot be used: {error}") from error
