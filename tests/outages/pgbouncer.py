"""A PgBouncer in transaction mode: the machine's, or Debian's unpacked into Turnlog's cache."""

import asyncio
import shutil
import subprocess
from contextlib import asynccontextmanager

from tests.deployment import eventually
from turnlog.local import account, programs
from turnlog.local.kafka import free_port

# With few server connections handed out in turn, a client soon meets one that it has not used before.
_CONFIG = """\
[databases]
postgres = host=127.0.0.1 port={server_port} user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 6
server_round_robin = 1
"""


def _command():
    if found := shutil.which("pgbouncer"):
        return [found]
    root = programs.install_once(programs.cache_folder() / "pgbouncer", _unpack)
    libraries = ":".join({str(library.parent) for library in root.rglob("lib*.so.*")})
    return ["env", f"LD_LIBRARY_PATH={libraries}", root / "usr/sbin/pgbouncer"]


def _unpack(scratch, build):
    """Needs no root, and installs nothing on the machine."""
    for folder in ("lists/partial", "archives/partial"):
        (scratch / folder).mkdir(parents=True)
    apt = ["apt-get", "-qq", f"-oDir::State::Lists={scratch}/lists", f"-oDir::Cache={scratch}", "-oDebug::NoLocking=1"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "--download-only", "--no-install-recommends", "pgbouncer"], check=True)
    for package in scratch.glob("archives/*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, build], check=True, umask=0o022)


@asynccontextmanager
async def pgbouncer(folder, server_port):
    """Yields its DSN."""
    port, log = free_port(), folder / "log"
    folder.mkdir()
    (folder / "config.ini").write_text(_CONFIG.format(server_port=server_port, port=port))
    account.hand_over(folder)
    with log.open("wb") as output:
        process = account.spawn([*await asyncio.to_thread(_command), "config.ini"], folder, output)

    async def listens():
        assert process.poll() is None, log.read_text()
        return "process up" in log.read_text()

    try:
        await eventually(listens)
        yield f"postgresql://postgres@127.0.0.1:{port}/postgres?sslmode=disable"
    finally:
        process.kill()
        process.wait()
