"""The data folder: the API key, and a note that tells other commands where a running server is."""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import platformdirs
from filelock import FileLock, Timeout

from turnlog.errors import Conflict, Misconfigured
from turnlog.files import private_file
from turnlog.settings import Settings


class DataFolder:
    def __init__(self, settings: Settings) -> None:
        self.path = Path(settings.data_dir or platformdirs.user_data_dir("turnlog")).expanduser().absolute()

    def api_key(self) -> tuple[str, bool]:
        """The folder's key, and whether it was made just now."""
        file = self.path / "api-key"
        self._create()
        with self._lock("api-key.lock"):
            is_new = not self._holds(file.name)
            if is_new:
                with private_file(file) as draft:
                    draft.write(secrets.token_urlsafe(32).encode())
        return file.read_text(encoding="ascii").strip(), is_new

    @contextmanager
    def announce(self, settings: Settings) -> Iterator[None]:
        """Let other commands find these servers. Of several processes that share a folder, the first is found."""
        self._create()
        note, lock = self.path / "server.json", self._lock("server.lock")
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            yield
            return
        try:
            with private_file(note) as draft:
                draft.write(msgspec.json.encode(settings))
            yield
        finally:
            note.unlink(missing_ok=True)
            lock.release()

    def running_server(self) -> Settings | None:
        note = self.path / "server.json"
        if not self._holds(note.name):
            return None
        try:
            with self._lock("server.lock").acquire(blocking=False):
                return None  # the note is one that a killed server left
        except Timeout:
            try:
                return msgspec.json.decode(note.read_bytes(), type=Settings)
            except FileNotFoundError:
                raise Conflict(f"The server in {self.path} is stopping. Try again in a moment.") from None

    def _lock(self, name: str) -> FileLock:
        self._holds(name)
        return FileLock(self.path / name, mode=0o600, thread_local=False)

    def _holds(self, name: str) -> bool:
        """A folder that existed keeps its mode, as it may be /tmp or a home. So each file is checked, and closed."""
        file = self.path / name
        try:
            status = file.lstat()
            if status.st_uid not in (os.geteuid(), 0, self.path.stat().st_uid):
                raise Misconfigured(f"{file} belongs to another user. Remove it, or choose another --data-dir.")
            if stat.S_ISREG(status.st_mode) and status.st_mode & (stat.S_IRWXG | stat.S_IRWXO):
                file.chmod(0o600)
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError as error:
            raise self._unusable(error) from None
        return True

    def _create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise self._unusable(error) from None

    def _unusable(self, error: OSError) -> Misconfigured:
        return Misconfigured(f"Cannot use the data folder {self.path} ({error.strerror}). Check --data-dir.")
