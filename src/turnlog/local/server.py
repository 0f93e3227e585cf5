"""The life of one embedded server: its folder, its lock, its process and what an earlier run left behind."""

import atexit
import logging
import os
import re
import shutil
import signal
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import ClassVar, Self

import psutil
from filelock import FileLock, Timeout

from turnlog.errors import Unavailable
from turnlog.local import account

logger = logging.getLogger(__name__)

START_SECONDS = 600  # recovery after a crash can be long; a server that cannot start exits much sooner
STOP_SECONDS = 60
MARK_PREFIX = "turnlog-folder-"
_POLL_SECONDS = 0.01
_LITTLE_ROOM = 16 * 2**20
_WATCH_SECONDS = 0.5
_LONGEST_REST_SECONDS = 10


class LocalServer(ABC):
    """A server that keeps all it has in one private folder under `data_dir`, used by one process at a time."""

    name: ClassVar[str]
    _program: ClassVar[str]
    _stop_signal: ClassVar[signal.Signals]
    _failure_line: ClassVar[re.Pattern[str]]

    def __init__(self, data_dir: Path) -> None:
        self.folder = data_dir.resolve() / self.name.lower()
        self.data = self.folder / "data"
        self.log_file = self.folder / "server.log"
        self._lock = FileLock(self.folder / "lock", thread_local=False)
        self._process: subprocess.Popen[bytes] | None = None
        self._leaving = threading.Event()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def pid(self) -> int:
        if self._process is None:
            raise Unavailable(f"The embedded {self.name} is not running: start it first")
        return self._process.pid

    @contextmanager
    def kept_running(self) -> Iterator[Self]:
        """Like `with server:`, but a server that dies, as it does on a full disk, is started until it stays up."""
        with self:
            watcher = threading.Thread(target=self._revive, name=self.name, daemon=True)
            watcher.start()
            try:
                yield self
            finally:
                self._leaving.set()
                watcher.join()
                self._leaving.clear()

    def start(self) -> None:
        """Start the server and wait until it serves. One that is running, paused or dead is replaced."""
        try:
            self._launch()
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        """Shut the server down cleanly and free its folder."""
        if self._lock.is_locked:
            try:
                self._end_processes()
            finally:
                self._lock.release()
                atexit.unregister(self.stop)

    @abstractmethod
    def _prepare(self) -> Sequence[str | Path]:
        """Make `self.data` fit to start from, and return the server's command, which must hold `self._mark`."""

    @abstractmethod
    def _is_ready(self) -> bool: ...

    def _launch(self) -> None:
        try:
            self._claim_folder()
            self._end_processes()
            with suppress(FileNotFoundError):
                self.log_file.replace(self.folder / "previous.log")
            command = self._prepare()
            with self.log_file.open("ab") as log:
                self._process = account.spawn(command, self.data, log)
            self._wait_until_ready(self._process)
        except OSError as error:
            raise Unavailable(
                f"Cannot start the embedded {self.name}: {error}; check permissions and free disk space"
            ) from error

    def _revive(self) -> None:
        rest = _WATCH_SECONDS
        while not self._leaving.wait(rest) and self._lock.is_locked:
            if self._process and self._process.poll() is None:
                continue
            if rest == _WATCH_SECONDS:
                logger.error("The embedded %s has died, and is started again.", self.name)
            try:
                self._launch()
            except Unavailable as error:
                logger.error("%s", error.detail)
                rest = min(rest * 2, _LONGEST_REST_SECONDS)
            else:
                logger.warning("The embedded %s runs again.", self.name)
                rest = _WATCH_SECONDS

    def _run(self, command: Sequence[str | Path], folder: Path, uid: int = account.SERVER_UID) -> None:
        """Run one of the server's set-up tools to its end."""
        with self.log_file.open("ab") as log, account.spawn(command, folder, log, uid) as tool:
            if tool.wait():
                raise self._failure("could not set up its folder")

    def _claim_folder(self) -> None:
        if self._lock.is_locked:
            return
        # A data folder that exists keeps its mode, since it may be /tmp or a home. Ours within it is always closed.
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(mode=0o700, exist_ok=True)
        status = self.folder.stat()
        if status.st_uid != os.geteuid():
            raise Unavailable(f"{self.folder} belongs to another user: run as that user, or choose another --data-dir")
        self.folder.chmod(0o700)
        # Names this very folder: it survives a rename, and a copy has another.
        self._mark = f"{MARK_PREFIX}{status.st_dev:x}-{status.st_ino:x}-server"
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise Unavailable(
                f"{self.folder.parent} is in use by another Turnlog process: stop it, or choose another --data-dir"
            ) from None
        atexit.register(self.stop)  # for a caller that was cancelled while a thread ran `start`

    def _wait_until_ready(self, process: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not (self._is_ready() or self._leaving.is_set()):
            if process.poll() is not None:
                raise self._failure("stopped while starting")
            if time.monotonic() > deadline:
                raise self._failure(f"was not ready after {START_SECONDS} s")
            time.sleep(_POLL_SECONDS)

    def _read_log(self) -> str:
        return self.log_file.read_text(errors="replace")

    def _failure(self, what: str) -> Unavailable:
        cause = self._failure_line.search(self._read_log())
        because = f" ({cause[1].strip()})" if cause else ""
        if shutil.disk_usage(self.folder).free < _LITTLE_ROOM:  # then the log may not have been written either
            return Unavailable(f"The embedded {self.name} {what}{because}: the disk that holds {self.folder} is full")
        return Unavailable(f"The embedded {self.name} {what}{because}: check {self.log_file}")

    def _end_processes(self) -> None:
        """End our child, and any server of this folder whose parent was killed. The lock proves that none is in use."""
        processes = list(self._find_processes())
        pids = {process.pid for process in processes}
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                if process.ppid() not in pids:  # a server stops its own children, in the right order
                    process.send_signal(self._stop_signal)
                process.resume()
        if not _wait_for_exit(processes):
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            if not _wait_for_exit(processes):
                raise Unavailable(f"The embedded {self.name} does not stop: check the disk that holds {self.folder}")
        if self._process:
            self._process.kill()  # in case it was too young to carry the mark
            self._process.wait()
            self._process = None

    def _find_processes(self) -> Iterator[psutil.Process]:
        """Go by the folder's mark in the command line. A recorded process ID may since have gone to a stranger."""
        for pid in psutil.pids():
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                if self._mark in self._command_of(process):
                    yield process

    def _command_of(self, process: psutil.Process) -> str:
        """Empty unless the process is this kind of server, run by the servers' account."""
        if process.name() == self._program and process.uids().real == account.server_uid():
            return " ".join(process.cmdline())
        return ""


def _wait_for_exit(processes: list[psutil.Process]) -> bool:
    deadline = time.monotonic() + STOP_SECONDS
    while any(map(_is_alive, processes)):
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def _is_alive(process: psutil.Process) -> bool:
    """A zombie counts as gone once its last thread is: in a container, nothing may ever reap it."""
    try:
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    except psutil.NoSuchProcess:
        return False
