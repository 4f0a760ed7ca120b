"""Bounds what one API process takes on. Past a bound it answers 503 at once, and no client gets over half of one."""

import io
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import TypeVar
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, Semaphore, current_time, move_on_after, to_thread
from fastapi import Request
from starlette.exceptions import HTTPException  # FastAPI would turn any other exception from a body into a 400
from starlette.types import Message

from iconoid import limits

T = TypeVar("T")

REQUESTS = 2048  # in flight
PICTURES_A_CORE = 64  # waiting or at work: a few seconds' worth
DOWNLOADS = 24  # at once
SETS = 4  # at once, for /v1/common-landmark; each holds up to 200 MB
BODY_BYTES_A_CORE = 128 * 2**20
PICTURE_BYTES = limits.FILE_BYTES + 2**20  # with the fields around it; a route that takes more must write it to disk
SILENCE_SECONDS = 60  # within a body; a phone that has lost its network never says so
SLOWEST_BYTES = 1000  # a second; a fifth of what the oldest mobile networks carry


def address_of(request: Request) -> str:
    """One IPv6 subscriber has a whole /64 to pick from, so that counts as one address."""
    try:
        address = ip_address(request.client.host if request.client else "")
    except ValueError:  # a proxy may write anything
        return "unknown"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)


class Budget:
    """Only for the event loop's thread."""

    def __init__(self, size: int, of: str) -> None:
        self._size, self._of = size, of
        self._held: Counter[str] = Counter()
        self.used = 0

    def take(self, client: str, amount: int) -> None:
        if self.used + amount > self._size or self._held[client] + amount > self._size / 2:
            raise HTTPException(503, f"the server is busy with too many {self._of}; try again", {"Retry-After": "1"})
        self._held[client] += amount
        self.used += amount

    def give_back(self, client: str, amount: int) -> None:
        self.used -= amount
        self._held[client] -= amount
        if not self._held[client]:
            del self._held[client]

    @contextmanager
    def holding(self, client: str, amount: int = 1) -> Iterator[None]:
        self.take(client, amount)
        try:
            yield
        finally:
            self.give_back(client, amount)


class _Turns:
    """Clients take turns on some threads: a backlog waits in its client's own lane, and others go past it."""

    def __init__(self, threads: int, a_client: int) -> None:
        self._threads, self._a_client = CapacityLimiter(threads), a_client
        self._lanes: WeakValueDictionary[str, Semaphore] = WeakValueDictionary()

    async def run(self, client: str, work: Callable[[], T]) -> T:
        async with self._lanes.setdefault(client, Semaphore(self._a_client)):
            return await to_thread.run_sync(work, limiter=self._threads)


class _GrowingRequest(Request):
    async def body(self) -> bytes:
        """In one buffer. Starlette would join a list of chunks, whose memory the system never gets back."""
        if not hasattr(self, "_body"):
            buffer = io.BytesIO()
            async for chunk in self.stream():
                buffer.write(chunk)
            self._body = buffer.getvalue()
        return self._body


class Load:
    def __init__(self, cores: int) -> None:
        self.requests = Budget(REQUESTS, "requests")
        self.pictures = Budget(PICTURES_A_CORE * cores, "pictures")
        self.sets = Budget(SETS, "sets of pictures")
        self.body_bytes = Budget(max(BODY_BYTES_A_CORE * cores, 2 * PICTURE_BYTES), "large uploads")
        self._cores = _Turns(cores, cores)  # more would only hold more pictures in memory, and finish each later
        self._downloads = _Turns(DOWNLOADS, DOWNLOADS // 4)

    async def run(self, client: str, work: Callable[[], T]) -> T:
        with self.pictures.holding(client):
            return await self._cores.run(client, work)

    @asynccontextmanager
    async def downloaded(self, client: str, download: Callable[[], bytes]) -> AsyncIterator[bytes]:
        """A slow host holds up neither a core nor the threads that check keys. Its picture counts as a body."""
        with self.pictures.holding(client):
            data = await self._downloads.run(client, download)
        with self.body_bytes.holding(client, len(data)):
            yield data

    @contextmanager
    def metered(self, request: Request, limit: int) -> Iterator[Request]:
        """The same request, but its body is counted as it arrives, since it need not state a length."""
        client, received, patience = request.state.client, 0, float(SILENCE_SECONDS)
        # A body on disk takes no memory, a picture its own size, and anything that is parsed several times that.
        weight = min(4, PICTURE_BYTES // limit)

        def check(size: int) -> None:
            if size > limit:
                raise HTTPException(413, f"the request's body is larger than the limit of {limit / 2**20:g} MiB")

        async def receive() -> Message:
            nonlocal received, patience
            with move_on_after(patience) as wait:
                message = await request.receive()
                check(received + (size := len(message.get("body", b""))))
                self.body_bytes.take(client, size * weight)
                received += size
                patience = min(SILENCE_SECONDS, wait.deadline - current_time() + size / SLOWEST_BYTES)
                return message
            detail = f"the body came at under {SLOWEST_BYTES:,} bytes a second for {SILENCE_SECONDS} s"
            raise HTTPException(408, detail, {"Connection": "close"})

        check(int(request.headers.get("content-length", 0)))
        try:
            yield _GrowingRequest(request.scope, receive)
        finally:
            self.body_bytes.give_back(client, received * weight)
