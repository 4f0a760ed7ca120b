"""iconoid worker, backup and restore"""

import logging
import signal
from argparse import Namespace
from contextlib import ExitStack, suppress

from iconoid.cli.terminal import counted, progress_bars
from iconoid.logs import log_as_json
from iconoid.services.backups.making import make_backup
from iconoid.services.backups.manifest import Manifest
from iconoid.services.backups.restoring import restore_backup
from iconoid.services.chores import doing_chores
from iconoid.services.installation import Installation
from iconoid.services.repeating import repeating
from iconoid.settings import Settings
from iconoid.workers.pool import POLL_SECONDS, local_workers, processes

log = logging.getLogger(__name__)


def worker(settings: Settings, _: Namespace) -> None:
    from iconoid.services.engines import fetch_published

    log_as_json()
    installation = Installation.open(settings)
    fetch_published(installation)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # being stopped is how a worker should end
    with suppress(KeyboardInterrupt), ExitStack() as running:
        running.enter_context(doing_chores(installation))
        if settings.broker_url:
            from iconoid.workers.broker import Broker, take_from_broker

            running.enter_context(processes(take_from_broker, settings, lambda _: settings.cores, 0, json_logs=True))
            running.enter_context(repeating("send tasks", Broker(installation).sweep, POLL_SECONDS))
        else:
            running.enter_context(local_workers(installation, json_logs=True))
        log.info("Working on %s", counted(settings.cores, "core"))
        while True:
            signal.pause()


def backup(settings: Settings, arguments: Namespace) -> None:
    with progress_bars() as show:
        manifest = make_backup(Installation.open(settings), arguments.file, show)
    print(f"Backed up {_contents(manifest)} to {arguments.file}")


def restore(settings: Settings, arguments: Namespace) -> None:
    with progress_bars() as show:
        manifest = restore_backup(Installation.open_unpaired(settings), arguments.file, show)
    print(f"Restored {_contents(manifest)}")


def _contents(manifest: Manifest) -> str:
    photos, builds, edits, keys = (
        counted(manifest.rows[f"{noun}s"], noun) for noun in ("photo", "build", "edit", "key")
    )
    return f"{photos}, {builds}, {edits} and {keys}"
