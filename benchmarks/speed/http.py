"""A bare HTTP/1.1 client. It shares two cores with the server, and a full-featured one would cost more than that."""

import asyncio
from urllib.parse import urlsplit

import httptools
import orjson


class _Connection(asyncio.Protocol):
    transport: asyncio.Transport
    reply: asyncio.Future[tuple[int, bytes]]

    def __init__(self) -> None:
        self._parser = httptools.HttpResponseParser(self)
        self._body: list[bytes] = []

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_body(self, body: bytes) -> None:
        self._body.append(body)

    def on_message_complete(self) -> None:
        self.reply.set_result((self._parser.get_status_code(), b"".join(self._body)))
        self._body.clear()

    def connection_lost(self, error: Exception | None) -> None:
        if not self.reply.done():
            self.reply.set_exception(ConnectionError("The server hung up."))


class Http:
    """Keeps one connection for each concurrent caller. Any reply but a success is an error."""

    def __init__(self, url: str, key: str) -> None:
        self._address = urlsplit(url)
        self._headers = (
            f"host: {self._address.netloc}\r\nauthorization: Bearer {key}\r\n"
            "content-type: application/json\r\naccept: application/json, text/event-stream\r\n"
        )
        self._idle: list[_Connection] = []

    async def send(self, method: str, path: str, body: object = None) -> bytes:
        loop = asyncio.get_running_loop()
        while self._idle and self._idle[-1].transport.is_closing():  # the server ends those that idle for long
            self._idle.pop()
        if self._idle:
            connection = self._idle.pop()
        else:
            transport, connection = await loop.create_connection(
                _Connection, self._address.hostname, self._address.port
            )
            connection.transport = transport
        content = b"" if body is None else orjson.dumps(body)
        head = f"{method} {path} HTTP/1.1\r\n{self._headers}content-length: {len(content)}\r\n\r\n"
        connection.reply = loop.create_future()
        connection.transport.write(head.encode() + content)
        status, reply = await connection.reply
        self._idle.append(connection)
        if status >= 300:
            raise RuntimeError(f"{method} {path}: {status} {reply[:300]!r}")
        return reply

    def close(self) -> None:
        for connection in self._idle:
            connection.transport.close()
