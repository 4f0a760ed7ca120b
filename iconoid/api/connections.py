"""What a connection may hold before its request reaches a route. Uvicorn's own has no limit on headers."""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from iconoid.api.problems import PROBLEM

CONNECTIONS = 4096
HEADER_BYTES = 64 * 2**10  # with the URL
HEADER_SECONDS = 20


class LimitedConnection(HttpToolsProtocol):
    """A clock runs while the client is waited for: to send headers, to finish a refused body, or to read a reply."""

    _clock: asyncio.TimerHandle | None = None
    _unparsed = 0  # bytes of headers or trailers that have not ended

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._start_clock()
        if len(self.connections) > CONNECTIONS:  # the one that has dawdled longest makes room
            waiting = {
                each._clock.when(): each
                for each in self.connections
                if isinstance(each, LimitedConnection) and each._clock
            }
            waiting[min(waiting)]._end()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_clock()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        view = memoryview(data)
        while view and not self.transport.is_closing():
            room = HEADER_BYTES - self._unparsed
            self._unparsed += len(view[:room])
            super().data_received(view[:room])  # type: ignore[arg-type]
            view = view[room:]
            if self._unparsed == HEADER_BYTES:
                self.send_400_response(f"the URL and the headers are past the limit of {HEADER_BYTES // 2**10} KiB")

    def send_400_response(self, msg: str) -> None:
        """In the form of every other error. Uvicorn's own is plain text."""
        reply = PROBLEM.reply(400, msg)
        headers = [*self.server_state.default_headers, *reply.raw_headers, (b"connection", b"close")]
        head = b"".join(b"%s: %s\r\n" % each for each in headers)
        self.transport.write(STATUS_LINE[400] + head + b"\r\n" + reply.body)
        self.transport.close()

    def on_headers_complete(self) -> None:
        self._unparsed = 0
        self._stop_clock()
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unparsed = 0
        super().on_body(body)

    def on_response_complete(self) -> None:
        if not self.pipeline:
            self._start_clock()
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        if not self._clock:
            self._start_clock()

    def resume_writing(self) -> None:
        super().resume_writing()
        if self.cycle and not self.cycle.response_complete:
            self._stop_clock()

    def _start_clock(self) -> None:
        self._stop_clock()
        self._clock = self.loop.call_later(HEADER_SECONDS, self._time_out, self.transport.get_write_buffer_size())

    def _stop_clock(self) -> None:
        if self._clock:
            self._clock.cancel()
        self._clock = None

    def _time_out(self, unsent: int) -> None:
        if self.transport.get_write_buffer_size() < unsent:  # a long reply is still being read
            self._start_clock()
        else:
            self._end()

    def _end(self) -> None:
        self._stop_clock()
        self.transport.abort()
