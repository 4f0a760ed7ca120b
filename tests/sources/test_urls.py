import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from iconoid import fetch, limits
from iconoid.errors import InvalidInput, NotFound, TooLarge, Unavailable

REPLIES = {
    "/a.jpg": (200, {"Content-Length": 5}),
    "/moved": (302, {"Location": "/a.jpg"}),
    "/loop": (302, {"Location": "/loop"}),
    "/to-file": (302, {"Location": "file:///a.jpg"}),
    "/missing": (404, {}),
    "/broken": (503, {}),
    "/cut": (200, {"Content-Length": 50}),
    "/huge": (200, {"Content-Length": 10**12}),
    "/endless": (200, {}),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.agents.append(self.headers["User-Agent"])
        if self.path == "/silent":
            self.rfile.read(1)  # until the client hangs up
            return
        status, headers = REPLIES[self.path]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(b"photo")
            while self.path == "/endless":
                self.wfile.write(bytes(1000))

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def server():
    with pytest.MonkeyPatch.context() as patch, ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        patch.setenv("no_proxy", "127.0.0.1")
        server.agents, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_manifest_downloads_only_when_read(server, write, listed):
    write("here.jpg", "local")
    url, before = f"{server.url}/a.jpg", len(server.agents)
    items = listed(write("m.csv", f"file,url\n,{server.url}/moved\n{url},\nabsent.jpg,{url}\nhere.jpg,{url}\n"))
    assert len(server.agents) == before
    assert [item.read() for item in items] == [b"photo", b"photo", b"photo", b"local"]
    assert server.agents[-1].startswith("Iconoid/")


def test_a_password_stays_out_of_the_origin(server, write, listed):
    [entry] = listed(write("m.csv", f"url\n{server.url.replace('//', '//ann:secret@')}/a.jpg"))
    assert (entry.origin, entry.read()) == (f"m.csv line 2: {server.url}/a.jpg", b"photo")


@pytest.mark.parametrize(
    ("path", "error", "cause"),
    [
        ("/missing", NotFound, "404"),
        ("/broken", Unavailable, "503"),
        ("/loop", Unavailable, "redirected"),
        ("/to-file", Unavailable, "protocol"),
        ("/cut", Unavailable, "complete"),
        ("/huge", TooLarge, "limit"),
        ("/endless", TooLarge, "limit"),
    ],
)
def test_a_failed_download_names_the_cause(server, monkeypatch, path, error, cause):
    monkeypatch.setattr(limits, "FILE_BYTES", 100_000)
    with pytest.raises(error, match=cause):
        fetch.fetch(server.url + path)


@pytest.mark.parametrize(("path", "limit"), [("/silent", "SILENCE_SECONDS"), ("/endless", "TOTAL_SECONDS")])
def test_a_slow_download_times_out(server, monkeypatch, path, limit):
    monkeypatch.setattr(fetch, limit, 0.01)
    with pytest.raises(Unavailable, match="timed out"):
        fetch.fetch(server.url + path)


@pytest.mark.parametrize("url", ["a.jpg", "file:///a.jpg", "http://", "http://localhost:port/", "http://xn--/"])
def test_only_valid_web_urls_are_accepted(url):
    with pytest.raises(InvalidInput, match="the url"):
        fetch.parse_url(url)
