"""The data folder: the API key, and a note that tells other commands where a running server is."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import platformdirs
from filelock import FileLock, Timeout

from turnlog.errors import Conflict, Misconfigured
from turnlog.settings import Settings


class DataFolder:
    def __init__(self, settings: Settings) -> None:
        self.path = Path(settings.data_dir or platformdirs.user_data_dir("turnlog")).expanduser().absolute()

    def api_key(self) -> tuple[str, bool]:
        """The folder's key, and whether it was made just now."""
        file = self.path / "api-key"
        self._create()
        with FileLock(self.path / "api-key.lock"):
            is_new = not file.exists()
            if is_new:
                self._write_private(file, secrets.token_urlsafe(32).encode())
        return file.read_text(encoding="ascii").strip(), is_new

    @contextmanager
    def announce(self, settings: Settings) -> Iterator[None]:
        """Let other commands find these servers. Of several processes that share a folder, the first is found."""
        self._create()
        note, lock = self.path / "server.json", self._server_lock()
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            yield
            return
        try:
            self._write_private(note, msgspec.json.encode(settings))
            yield
        finally:
            note.unlink(missing_ok=True)
            lock.release()

    def running_server(self) -> Settings | None:
        note = self.path / "server.json"
        if not note.exists():
            return None
        try:
            with self._server_lock().acquire(blocking=False):
                return None  # the note is one that a killed server left
        except Timeout:
            try:
                return msgspec.json.decode(note.read_bytes(), type=Settings)
            except FileNotFoundError:
                raise Conflict(f"The server in {self.path} is stopping. Try again in a moment.") from None

    def _server_lock(self) -> FileLock:
        return FileLock(self.path / "server.lock", thread_local=False)

    def _create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Misconfigured(
                f"Cannot use the data folder {self.path} ({error.strerror}). Check --data-dir."
            ) from None

    @staticmethod
    def _write_private(file: Path, content: bytes) -> None:
        draft = file.with_suffix(".new")
        with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
