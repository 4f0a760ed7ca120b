"""Downloads over HTTP, bounded in size and time."""

import functools
import time
from contextlib import closing
from importlib.metadata import version

import httpx

from iconoid.errors import InvalidInput, NotFound, Unavailable
from iconoid.vision.picture import check_file_size

SILENCE_SECONDS = 30.0
TOTAL_SECONDS = 600.0  # the largest file at 3 Mbit/s; ends a server that trickles
REDIRECTS = 10


def parse_url(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text)
        if url.scheme in ("http", "https") and url.host:
            return url
    except (httpx.InvalidURL, UnicodeError) as error:
        raise InvalidInput(f"the url is not valid: {error}") from error
    raise InvalidInput("the url must start with http:// or https:// and name a host")


def fetch(url: str) -> bytes:
    """The body at `url`. Thread-safe. Any host is allowed, so the url must come from whoever runs the service."""
    deadline = time.monotonic() + TOTAL_SECONDS
    try:
        request = _client().build_request("GET", parse_url(url), timeout=SILENCE_SECONDS)
        # httpx can follow redirects, but it then reads their bodies with no limit.
        for _ in range(REDIRECTS + 1):
            with closing(_client().send(request, stream=True)) as response:
                if response.next_request is None:
                    return _body(response, deadline)
                request = response.next_request
    except httpx.TimeoutException as error:
        raise Unavailable(f"the download timed out: the server was silent for {SILENCE_SECONDS:g} seconds") from error
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise Unavailable(f"the download failed: {error}") from error
    raise Unavailable(f"the download was redirected more than {REDIRECTS} times")


@functools.cache
def _client() -> httpx.Client:
    """Shared, so that a manifest's many downloads from one host reuse its connections."""
    return httpx.Client(headers={"User-Agent": f"Iconoid/{version('iconoid')}", "Accept-Encoding": "identity"})


def _body(response: httpx.Response, deadline: float) -> bytes:
    if not response.is_success:
        failure = NotFound if response.status_code in (404, 410) else Unavailable
        raise failure(f"the server answered {response.status_code} {response.reason_phrase}")
    check_file_size(int(response.headers.get("Content-Length", 0)))
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        check_file_size(len(body))
        if time.monotonic() > deadline:
            raise Unavailable(f"the download timed out: it took more than {TOTAL_SECONDS:g} seconds")
    return bytes(body)
