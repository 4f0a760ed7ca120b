"""iconoid serve"""

import ctypes
import platform
import resource
import signal
import socket
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn

from iconoid.api.app import create_app
from iconoid.api.connections import CONNECTIONS, LimitedConnection
from iconoid.cli.building import run_build
from iconoid.cli.console import INVITATION
from iconoid.cli.importing import run_import
from iconoid.cli.terminal import remark
from iconoid.errors import Unavailable
from iconoid.logs import log_as_json
from iconoid.services.build.pipeline import options_to_refresh
from iconoid.services.chores import doing_chores
from iconoid.services.engines import fetch_published
from iconoid.services.installation import Installation
from iconoid.services.keys import first_admin_key
from iconoid.services.sessions import sign_in_link
from iconoid.settings import Settings
from iconoid.workers.pool import local_workers

WORKER_NICENESS = 10  # queries come first
SHUTDOWN_SECONDS = 10  # for requests in flight
_M_ARENA_MAX = -8  # in glibc's malloc.h


def serve(settings: Settings, arguments: Namespace) -> None:
    with reserve_address(arguments.host, arguments.port) as address:
        installation = Installation.open(settings)
        if arguments.source:
            import_and_build(installation, arguments.collection, arguments.source)
        run_server(installation, address)


def reserve_address(host: str, port: int) -> socket.socket:
    """Done first, so that a port in use is reported before a long build rather than after it."""
    # With TCP named, asyncio turns off Nagle's algorithm, which would add 40 ms to replies on a kept connection.
    address = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    address.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        address.bind((host, port))
    except (OSError, OverflowError) as error:
        address.close()
        raise Unavailable(
            f"cannot listen on {host} port {port} ({error}); choose another with --host or --port"
        ) from None
    return address


def import_and_build(installation: Installation, collection: str, source: Path) -> None:
    run_import(installation, collection, source)
    if options := options_to_refresh(installation, collection):
        run_build(installation, collection, options)


def run_server(installation: Installation, address: socket.socket, greet: Callable[[str], None] | None = None) -> None:
    """`greet` is given the server's URL."""
    _share_one_heap()
    fetch_published(installation)
    address.listen()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # being stopped is how a server should end
    with suppress(KeyboardInterrupt):
        _announce(installation, address, greet)
        log_as_json()
        _allow_open_files(2 * CONNECTIONS)
        config = uvicorn.Config(
            create_app(installation),
            http=LimitedConnection,
            ws="none",
            log_config=None,
            access_log=False,  # a query's URL holds where its user is
            proxy_headers=False,  # the app believes only the proxies of its settings
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        with doing_chores(installation), local_workers(installation, WORKER_NICENESS, json_logs=True):
            uvicorn.Server(config).run([address])


def _announce(installation: Installation, address: socket.socket, greet: Callable[[str], None] | None) -> None:
    host, port = address.getsockname()[:2]
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    remark(f"\nServing {installation.database.dialect.place} at {url}; the API's manual is at {url}/docs")
    if key := first_admin_key(installation):
        print(f"Admin key, shown only this once: {key}", flush=True)
    if greet:
        greet(url)
    if key or greet or sys.stdout.isatty():  # else it would put a way in into a log at every start
        print(f"\n{INVITATION}\n\n  {sign_in_link(installation, url)}\n", flush=True)
    else:
        remark("`iconoid console` prints a link that signs you in to the console.")


def _share_one_heap() -> None:
    """As its children do. With a heap for each thread, the server would creep up for as long as threads come and go."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _allow_open_files(count: int) -> None:
    """A shell's usual 1,024 would run out long before the server's own limits are met."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < count:
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (count if hard == resource.RLIM_INFINITY else min(count, hard), hard)
        )
