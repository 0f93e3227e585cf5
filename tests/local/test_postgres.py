import os
import shutil
import signal
import stat
import subprocess
import sys
from contextlib import asynccontextmanager

import asyncpg
import psutil
import pytest

from tests.local.owner import owner_process
from turnlog.errors import Unavailable
from turnlog.local import account, programs
from turnlog.local.postgres import LocalPostgres


@asynccontextmanager
async def connected(server):
    connection = await asyncpg.connect(server.dsn)
    try:
        yield connection
    finally:
        connection.terminate()


async def write_note(server):
    async with connected(server) as connection:
        await connection.execute("CREATE TABLE notes AS SELECT 'kept' AS text")


async def read_note(server):
    async with connected(server) as connection:
        return await connection.fetchval("SELECT text FROM notes")


@pytest.fixture
def postgres(tmp_path):
    with LocalPostgres(tmp_path) as server:
        yield server


async def test_it_is_durable_and_has_vectors_and_unicode(postgres):
    async with connected(postgres) as connection:
        await connection.execute("CREATE EXTENSION vector")
        assert await connection.fetchval("SELECT '[0,3]'::vector <-> '[4,0]'") == 5
        assert await connection.fetchval("SELECT upper('é')") == "É"
        for setting in ("fsync", "synchronous_commit", "full_page_writes"):
            assert await connection.fetchval(f"SHOW {setting}") == "on"


async def test_it_is_closed_to_other_users(tmp_path):
    tmp_path.chmod(0o755)
    with LocalPostgres(tmp_path) as server:
        assert 0 not in psutil.Process(server.pid).uids()
        assert stat.S_IMODE(server.folder.stat().st_mode) == 0o700
        assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o755
        async with connected(server) as connection:
            assert await connection.fetchval("SHOW listen_addresses") == ""


@pytest.mark.parametrize("name", ["a b", "é, 'q' \"r\" %41 $x & #?=+", "long" * 50])
async def test_any_folder_name_works_below_a_closed_parent(tmp_path_factory, name):
    parent = tmp_path_factory.mktemp("p")
    with LocalPostgres(parent / name) as server:
        await write_note(server)
    with LocalPostgres(parent / name) as again:
        assert again.dsn == server.dsn
        assert await read_note(again) == "kept"
    assert stat.S_IMODE(parent.stat().st_mode) == 0o700


async def test_its_log_holds_no_text(postgres):
    async with connected(postgres) as connection:
        await connection.execute("CREATE TABLE notes (text text PRIMARY KEY); INSERT INTO notes VALUES ('secret')")
        for statement in ("INSERT INTO notes VALUES ('secret')", "SELECT 'secret'::int", "secret"):
            with pytest.raises(asyncpg.PostgresError):
                await connection.execute(statement)
        with pytest.raises(asyncpg.PostgresError):
            await connection.execute("SELECT $1::text::int", "secret")
        with pytest.raises(asyncpg.PostgresError):
            await connection.execute("SELECT 'secret', pg_terminate_backend(pg_backend_pid()), pg_sleep(5)")
    postgres.stop()
    log = postgres.log_file.read_text()
    assert "database system is shut down" in log
    assert "secret" not in log


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
async def test_it_restarts_after_a_fault(postgres, fault):
    await write_note(postgres)
    os.kill(postgres.pid, fault)
    postgres.start()
    assert await read_note(postgres) == "kept"


@pytest.mark.parametrize("server_dies_too", [False, True])
async def test_it_starts_again_after_its_parent_is_killed(tmp_path, server_dies_too):
    server = LocalPostgres(tmp_path)
    with owner_process(server) as (owner, orphan):
        await write_note(server)
        owner.kill()
        owner.wait()
        if server_dies_too:
            orphan.kill()
        with server:
            assert server.pid != orphan.pid
            assert await read_note(server) == "kept"


async def test_a_stale_process_id_harms_no_stranger(postgres, tmp_path_factory):
    """A copy of a live folder names, in its lock files, a running Postgres that is not its own."""
    await write_note(postgres)
    copy = tmp_path_factory.mktemp("copy")
    shutil.copytree(postgres.folder, copy / "postgres", ignore=shutil.ignore_patterns(".s.PGSQL.5432"))
    with LocalPostgres(copy) as restored:
        assert await read_note(restored) == "kept"
    assert await read_note(postgres) == "kept"


async def test_a_folder_in_use_is_refused_and_ctrl_c_spares_the_server(tmp_path):
    server = LocalPostgres(tmp_path)
    with owner_process(server) as (owner, _):
        with pytest.raises(Unavailable, match=r"^[^\n]* is in use by another Turnlog process[^\n]*$"):
            server.start()
        os.killpg(owner.pid, signal.SIGINT)
        assert owner.stdout.readline() == "draining\n"
        await write_note(server)
    assert owner.returncode == 0
    assert "database system is shut down" in server.log_file.read_text()


def test_a_failed_start_names_its_cause_and_frees_the_folder(postgres, tmp_path):
    postgres.stop()
    version = postgres.data / "PG_VERSION"
    version.write_text("12\n")
    with pytest.raises(Unavailable, match=r"incompatible with server\): check .*server\.log$"):
        postgres.start()
    version.write_text(f"{programs.POSTGRES_MAJOR}\n")
    with LocalPostgres(tmp_path) as server:
        assert psutil.pid_exists(server.pid)


def test_a_file_is_no_data_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Unavailable, match="File exists"):
        LocalPostgres(tmp_path / "file").start()


async def test_a_postgres_started_by_hand_is_left_alone(postgres):
    await write_note(postgres)
    postgres.stop()
    command = [programs.postgres_bin() / "postgres", "-D", account.working_folder(), "-h", "", "-k", "."]
    with account.spawn(command, postgres.data, subprocess.PIPE) as by_hand:
        try:
            assert any(b"ready to accept connections" in line for line in by_hand.stdout)
            with pytest.raises(Unavailable, match="already exists"):
                postgres.start()
            assert by_hand.poll() is None
        finally:
            by_hand.send_signal(signal.SIGINT)
            by_hand.communicate()
    postgres.start()
    assert await read_note(postgres) == "kept"


def test_a_process_that_exits_without_stopping_leaves_no_server(tmp_path):
    script = f"from turnlog.local.postgres import *; LocalPostgres(Path({str(tmp_path)!r})).start()"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert "database system is shut down" in LocalPostgres(tmp_path).log_file.read_text()
