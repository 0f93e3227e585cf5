"""The data folder and the embedded Postgres are closed to other local users."""

import asyncio
import os
import stat
from pathlib import Path

import pytest

from turnlog.errors import Misconfigured
from turnlog.service.data_folder import DataFolder
from turnlog.settings import Settings


def open_to_others(folder):
    """Whatever is below a closed entry is out of reach."""
    return [path.name for path in folder.iterdir() if path.lstat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)]


@pytest.fixture
def no_umask():
    before = os.umask(0)
    yield
    os.umask(before)


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_a_new_folder_is_closed_and_so_is_all_in_one_that_was_loosened(deployment, no_umask):
    folder = Path(deployment.options["data_dir"])

    async def serve_and_look():
        process = await deployment.spawn("serve", "--port", 0, postgres=None, api_key=None)
        try:
            assert b"is serving" in await process.stdout.readline()
            assert {"api-key", "server.json", "postgres"} <= set(await asyncio.to_thread(os.listdir, folder))
            assert open_to_others(folder) == []
            assert not (folder / "postgres/data/.s.PGSQL.5432").lstat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)
            return (await process.stdout.readline()).decode()
        finally:
            process.terminate()
            await process.wait()

    first = await serve_and_look()
    assert (folder / "api-key").read_text() in first
    assert stat.S_IMODE(os.lstat(folder).st_mode) == 0o700
    for path in (folder, folder / "postgres/data", *(folder / name for name in os.listdir(folder))):  # noqa: PTH208
        path.chmod(0o777)
    assert await serve_and_look() == f"The API key is in {folder / 'api-key'}\n"


@pytest.mark.parametrize("name", ["api-key", "api-key.lock", "server.json"])
def test_a_file_that_another_user_put_in_a_shared_folder_is_not_trusted(tmp_path, monkeypatch, name):
    (tmp_path / name).write_text("theirs")
    real = Path.lstat

    def lstat(path):  # only root could make such a file
        mode, inode, device, links, _, *rest = real(path)
        return os.stat_result((mode, inode, device, links, os.geteuid() + 1, *rest))

    monkeypatch.setattr(Path, "lstat", lstat)
    folder = DataFolder(Settings(data_dir=str(tmp_path)))
    with pytest.raises(Misconfigured, match="belongs to another user"):
        folder.running_server() if name == "server.json" else folder.api_key()
