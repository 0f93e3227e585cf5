"""A TCP proxy on loopback whose connections can be cut."""

import asyncio
from contextlib import contextmanager


class Proxy:
    """`dial(loop, protocol_factory)` connects to the server behind it."""

    def __init__(self, dial):
        self.dial = dial
        self.port = None
        self.refusing = False
        self.deaf = False
        self.clients = set()

    async def __aenter__(self):
        self._server = await asyncio.get_running_loop().create_server(lambda: _Client(self), "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *error):
        self._server.close()
        self.cut()

    def cut(self):
        for client in list(self.clients):
            client.transport.abort()

    @contextmanager
    def unreachable(self):
        self.refusing = True
        self.cut()
        try:
            yield
        finally:
            self.refusing = False

    @contextmanager
    def losing_replies(self):
        """Requests reach the server and take effect, but no client learns of it. Then the connections break."""
        self.deaf = True
        try:
            yield
        finally:
            self.cut()
            self.deaf = False


class _End(asyncio.Protocol):
    transport = peer = None

    def connection_made(self, transport):
        self.transport = transport

    def connection_lost(self, error):
        if self.peer and self.peer.transport:
            self.peer.transport.close()


class _Client(_End):
    def __init__(self, proxy):
        self.proxy = proxy
        self._early = []

    def connection_made(self, transport):
        super().connection_made(transport)
        if self.proxy.refusing:
            return transport.abort()
        self.proxy.clients.add(self)
        self._dialling = asyncio.ensure_future(self._dial())
        return None

    def data_received(self, data):
        if self.peer is None:
            self._early.append(data)
        elif not self.peer.transport.is_closing():
            self.peer.transport.write(data)

    def connection_lost(self, error):
        self.proxy.clients.discard(self)
        super().connection_lost(error)

    async def _dial(self):
        try:
            transport, self.peer = await self.proxy.dial(asyncio.get_running_loop(), lambda: _Server(self))
        except OSError:
            return self.transport.abort()
        if self.transport.is_closing():
            transport.close()
        elif not transport.is_closing():
            transport.write(b"".join(self._early))
        return None


class _Server(_End):
    def __init__(self, client):
        self.peer = client

    def data_received(self, data):
        if not (self.peer.proxy.deaf or self.peer.transport.is_closing()):
            self.peer.transport.write(data)
