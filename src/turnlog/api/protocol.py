"""HTTP/1.1 with the limits that uvicorn lacks. They hold before any key is checked."""

import asyncio
from typing import ClassVar

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from turnlog import limits
from turnlog.api.exchange import problem
from turnlog.errors import Invalid, TurnlogError


class HeadTooLarge(TurnlogError):
    status, slug, title = 431, "headers-too-large", "Request Header Fields Too Large"


class TooSlow(TurnlogError):
    status, slug, title = 408, "request-timeout", "Request Timeout"


class BoundedProtocol(HttpToolsProtocol):
    # The bytes that each slow reader had yet to take when it fell behind. The first has been behind the longest.
    _unread: ClassVar[dict["BoundedProtocol", int]] = {}

    _deadline: asyncio.TimerHandle | None = None
    _is_mid_request = False
    # What came since the last piece of a body, or the last request. The parser keeps it, be it headers or trailers.
    _unparsed = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_clock()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_clock()
        self._unread.pop(self, None)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        self._unparsed += len(data)
        while data and not self.transport.is_closing():
            data = self._parse(data)
        if self._unparsed > 2 * limits.HEAD_BYTES:  # with room for what `_head_bytes` does not count
            self._refuse_head()
        elif self._is_mid_request or self.cycle is None or self.cycle.response_complete:
            self._start_clock()

    def on_message_begin(self) -> None:
        self._is_mid_request = True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if self._unparsed > limits.HEAD_BYTES and self._head_bytes() > limits.HEAD_BYTES:
            self._refuse_head()
        elif len(self.pipeline) >= limits.PIPELINED_REQUESTS:
            self.transport.abort()
        self._unparsed = 0
        if not (self.transport.is_closing() or self.parser.should_upgrade()):
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unparsed = 0
        if not self.transport.is_closing():
            super().on_body(body)

    def on_message_complete(self) -> None:
        if self.parser.should_upgrade():
            return
        self._is_mid_request, self._unparsed = False, 0
        self._stop_clock()
        if not self.transport.is_closing():
            super().on_message_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._unread[self] = self.transport.get_write_buffer_size()
        while len(self._unread) > 1 and sum(self._unread.values()) > limits.UNREAD_BYTES:
            slowest = next(iter(self._unread))
            del self._unread[slowest]
            slowest.transport.abort()

    def resume_writing(self) -> None:
        self._unread.pop(self, None)
        super().resume_writing()

    def _parse(self, data: bytes) -> bytes:
        """Returns what is still to be parsed."""
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserError:
            self._refuse(Invalid("The request is not valid HTTP/1.1."))
        except httptools.HttpParserUpgrade as offer:
            # Java's client offers HTTP/2. The parser then skips the body, so it gets the request again without that.
            method, headers = self.parser.get_method(), [pair for pair in self.headers if pair[0] != b"upgrade"]
            if method != b"CONNECT":
                start = b"%b %b HTTP/%b\r\n" % (method, self.url, self.parser.get_http_version().encode())
                self.parser = httptools.HttpRequestParser(self)
                return start + _lines(headers) + data[offer.args[0] :]
            self._refuse(Invalid("This is no proxy."))
        return b""

    def _head_bytes(self) -> int:
        return len(self.url) + sum(len(name) + len(value) for name, value in self.headers)

    def _start_clock(self) -> None:
        self._deadline = self._deadline or self.loop.call_later(limits.SENDING_SECONDS, self._time_out)

    def _stop_clock(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None

    def _time_out(self) -> None:
        if self._is_mid_request:
            self._refuse(TooSlow(f"The request did not arrive whole within {limits.SENDING_SECONDS:g} s."))
        self.transport.close()

    def _refuse_head(self) -> None:
        self._refuse(HeadTooLarge(f"The URL and the headers take more than {limits.HEAD_BYTES} bytes."))

    def _refuse(self, error: TurnlogError) -> None:
        cycle = self.cycle
        is_answered = cycle is not None and cycle.scope is self.scope and cycle.response_started
        owes_earlier_answer = cycle is not None and cycle.scope is not self.scope and not cycle.response_complete
        if not (is_answered or owes_earlier_answer or self.pipeline or self.transport.is_closing()):
            response = problem(error)
            headers = _lines([*response.raw_headers, (b"connection", b"close")])
            self.transport.write(STATUS_LINE[error.status] + headers + response.body)
        self.transport.close()


def _lines(headers: list[tuple[bytes, bytes]]) -> bytes:
    return b"".join(b"%b: %b\r\n" % header for header in headers) + b"\r\n"
