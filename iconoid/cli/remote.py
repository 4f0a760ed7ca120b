"""The server that --url names."""

from io import IOBase
from time import monotonic, sleep
from typing import Any

import httpx

from iconoid.catalog.collections import DEFAULT
from iconoid.errors import IconoidError, InvalidInput, Unavailable
from iconoid.fetch import CLIENT, parse_url
from iconoid.settings import Settings
from iconoid.sources.text import printable

CONNECTIONS = 8  # pictures on their way at once, so that neither the network nor the server's cores stand idle
SILENCE_SECONDS = 120
TRIES = 4  # of a request that gets no answer
BUSY_SECONDS = 600  # that a request waits for a server that asks it to come back later

_NO_ANSWER = (502, 503, 504)


class Declined(IconoidError):
    """An error reply. Its message is the server's, and so the same as on local data."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


class Server:
    """Safe to share between threads. The user names it, so unlike a fetched URL it may be on a private network."""

    def __init__(self, settings: Settings, url: str, collection: str) -> None:
        self._url = parse_url(url)
        if not settings.key:
            raise InvalidInput("--url needs a key of that server: set ICONOID_KEY")
        self._client = httpx.Client(
            base_url=self._url.copy_with(userinfo=b"", query=None),
            headers={"Authorization": f"Bearer {settings.key.get_secret_value()}", "User-Agent": CLIENT},
            params={} if collection == DEFAULT else {"collection": collection},  # a key may have its own default
            timeout=SILENCE_SECONDS,
        )

    def ask(self, method: str, path: str, **request: Any) -> Any:
        """The reply's JSON. It may be sent several times, so it must be safe to repeat."""
        return self._checked(self._reply(method, path, request), "application/json").json()

    def page(self, path: str) -> str:
        return self._checked(self._reply("GET", path, {}), "text/html").text

    def _checked(self, reply: httpx.Response, expected: str) -> httpx.Response:
        kind = reply.headers.get("Content-Type", "").partition(";")[0]
        if reply.is_success and kind == expected:
            return reply
        if kind == "application/problem+json":
            raise Declined(reply.status_code, printable(reply.json()["detail"]))
        if reply.is_redirect:
            raise Unavailable(f"{self._url.host} redirects to {reply.headers.get('Location')}: correct --url")
        raise Declined(reply.status_code, f"{self._url.host} answered {reply.status_code}, and not as Iconoid does")

    def _reply(self, method: str, path: str, request: dict[str, Any]) -> httpx.Response:
        failures, deadline = 0, monotonic() + BUSY_SECONDS
        while True:
            if isinstance(file := request.get("content"), IOBase):
                file.seek(0)
            try:
                reply = self._client.request(method, path, **request)
            except httpx.TransportError as error:
                if failures + 1 == TRIES:
                    raise Unavailable(f"cannot reach {self._url.netloc.decode()}: {error}") from error
            else:
                pause = reply.headers.get("Retry-After", "")
                if reply.is_error and pause.isdecimal() and monotonic() + int(pause) < deadline:
                    sleep(int(pause))
                    continue
                if reply.status_code not in _NO_ANSWER or failures + 1 == TRIES:
                    return reply
            sleep(2**failures / 2)
            failures += 1
