"""What is done to a connection, or learned from one, when it is made."""

import socket
from typing import Any

import asyncpg

# A host that vanishes, as in a failover, closes no connection: a fold would wait for its reply for ever.
_KEEPALIVE = {"TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 4, "TCP_USER_TIMEOUT": 30_000}

# For statements that only look rows up by key: a plan made while a table was small must not outlive that.
BY_KEY = "SET {scope} plan_cache_mode = force_generic_plan;" + "".join(
    f"SET {{scope}} {setting} = off;" for setting in ("enable_seqscan", "enable_hashjoin", "enable_mergejoin", "jit")
)


class Connections:
    """Sets each new one up, and counts them, because each may lead to another server than the last."""

    made = 0

    async def set_up(self, connection: Any) -> None:
        self.made += 1
        link = connection._transport.get_extra_info("socket")
        if link.family != socket.AF_UNIX:
            link.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            for name in _KEEPALIVE.keys() & vars(socket):
                link.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), _KEEPALIVE[name])

    async def set_up_by_key(self, connection: Any) -> None:
        await self.set_up(connection)
        await connection.execute(BY_KEY.format(scope="SESSION"))


async def reaches_a_pooler(dsn: str) -> bool:
    """A pooler such as PgBouncer makes up the process ID that it greets with, and may lose prepared statements."""
    connection = await asyncpg.connect(dsn, timeout=5, command_timeout=5, statement_cache_size=0)
    try:
        return bool(await connection.fetchval("SELECT pg_backend_pid()") != connection.get_server_pid())
    finally:
        connection.terminate()
