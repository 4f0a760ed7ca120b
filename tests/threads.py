"""A server in the tests' own process, which reaches no host but a mock. Its jobs wait for `run_jobs`."""

import socket
import threading
from contextlib import contextmanager
from unittest.mock import patch

import uvicorn

from iconoid import sockets
from iconoid.api.app import create_app
from iconoid.api.connections import LimitedConnection
from tests.installations import ADMIN_KEY, Client, run_jobs, wait_for


@contextmanager
def reaching_only(mock=""):
    """No other host resolves, so nothing that the service is given as a URL is looked up or called."""

    def resolve(host, port):
        if f"http://{host}:{port}" != mock:
            raise socket.gaierror(socket.EAI_NONAME, "only the mock can be reached")
        return [host]

    with patch.object(sockets, "_resolve", resolve):
        yield


class ThreadClient(Client):
    def finished(self, job):
        run_jobs(self.installation)
        job = self.ask("GET", f"/v1/jobs/{job['id']}")
        assert job["status"] == "succeeded", job
        return job


@contextmanager
def on_a_thread(installation, mock=""):
    """An admin's Client."""
    options = {"port": 0, "http": LimitedConnection, "log_config": None, "access_log": False}
    server = uvicorn.Server(uvicorn.Config(create_app(installation), **options))
    with reaching_only(mock):
        (thread := threading.Thread(target=server.run, daemon=True)).start()
        try:
            wait_for(lambda: server.started or not thread.is_alive())
            port = server.servers[0].sockets[0].getsockname()[1]
            with ThreadClient(f"http://127.0.0.1:{port}", ADMIN_KEY) as client:
                client.installation = installation
                yield client
        finally:
            server.should_exit = True
            thread.join()
