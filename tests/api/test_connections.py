"""Slow and oversized senders, on real sockets, against an app that answers without reading a body."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress

import pytest
import uvicorn

from iconoid.api import connections
from iconoid.api.connections import HEADER_BYTES, LimitedConnection

pytestmark = pytest.mark.anyio
PATIENCE = 60
GET = b"GET / HTTP/1.1\r\nHost: a\r\n\r\n"


async def app(scope, receive, send):
    await asyncio.sleep(float(scope["query_string"] or 0))
    endless = scope["path"] == "/endless"
    await send({"type": "http.response.start", "status": 200 if endless else 204})
    for _ in range(1000 * endless):
        await send({"type": "http.response.body", "body": bytes(2**20), "more_body": True})
    await send({"type": "http.response.body"})


@asynccontextmanager
async def serving():
    """Yields a function that connects and sends."""
    options = {"lifespan": "off", "log_config": None, "timeout_keep_alive": 2 * PATIENCE}
    server = uvicorn.Server(uvicorn.Config(app, "127.0.0.1", 0, http=LimitedConnection, **options))
    running, writers = asyncio.ensure_future(server.serve()), []

    async def connect(data):
        reader, writer = await asyncio.open_connection(*server.servers[0].sockets[0].getsockname())
        writer.write(data)
        writers.append(writer)
        return reader, writer

    try:
        async with asyncio.timeout(PATIENCE):
            while not server.started:
                await asyncio.sleep(0.005)
            yield connect
    finally:
        for writer in writers:
            writer.close()
        server.should_exit = True
        await running


async def trickle_until_closed(reader, writer):
    with suppress(ConnectionError):
        while not reader.at_eof():
            writer.write(b"a")
            with suppress(TimeoutError):
                await asyncio.wait_for(reader.read(1000), 0.01)


@pytest.mark.parametrize(
    "start",
    [b"GET /", b"GET / HTTP/1.1\r\nName: ", GET + b"GET /", b"POST / HTTP/1.1\r\nContent-Length: 999999\r\n\r\n"],
)
async def test_headers_or_an_unwanted_body_cannot_trickle_for_ever(monkeypatch, start):
    monkeypatch.setattr(connections, "HEADER_SECONDS", 0.1)
    async with serving() as connect:
        await trickle_until_closed(*await connect(start))


async def test_a_reply_that_nobody_reads_is_given_up(monkeypatch):
    monkeypatch.setattr(connections, "HEADER_SECONDS", 0.1)
    async with serving() as connect:
        _, writer = await connect(GET.replace(b"/", b"/endless", 1))
        with pytest.raises(ConnectionError):
            while True:
                writer.write(b"\r\n")  # which a server passes over between requests
                await writer.drain()
                await asyncio.sleep(0.01)


async def test_a_slow_answer_is_not_cut_off(monkeypatch):
    monkeypatch.setattr(connections, "HEADER_SECONDS", 0.5)
    async with serving() as connect:
        reader, _ = await connect(GET.replace(b"/", b"/?0.7", 1))
        assert b" 204 " in await reader.readline()


@pytest.mark.parametrize(("size", "status"), [(HEADER_BYTES, b" 204 "), (HEADER_BYTES + 1, b" 400 ")])
async def test_headers_have_a_largest_size(size, status):
    async with serving() as connect:
        reader, _ = await connect(GET.replace(b"a", b"a" * (size - len(GET) + 1)))
        assert status in await reader.readline()


@pytest.mark.parametrize("start", [b"not HTTP\r\n\r\n", b"GET /".ljust(HEADER_BYTES, b"a")], ids=["broken", "long"])
async def test_what_reaches_no_route_is_refused_like_any_other_request(start):
    async with serving() as connect:
        reader, _ = await connect(start)
        head, body = (await reader.read()).split(b"\r\n\r\n")
    assert b"content-type: application/problem+json" in head and b"content-length: %d" % len(body) in head
    assert json.loads(body)["status"] == 400


async def test_a_new_connection_takes_the_place_of_the_one_that_has_dawdled_longest(monkeypatch):
    monkeypatch.setattr(connections, "CONNECTIONS", 2)
    monkeypatch.setattr(connections, "HEADER_SECONDS", 2 * PATIENCE)
    async with serving() as connect:
        oldest, (reader, writer), (newest, _) = [await connect(each) for each in (b"GET /", GET[:5], GET)]
        assert b" 204 " in await newest.readline()
        await trickle_until_closed(*oldest)
        writer.write(GET[5:])
        assert b" 204 " in await reader.readline()
