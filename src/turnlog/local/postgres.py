"""An embedded Postgres with pgvector, reachable only through a socket in its private folder."""

import hashlib
import os
import pwd
import re
import shutil
import signal
import stat
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import psutil

from turnlog.errors import Unavailable
from turnlog.local import account, programs
from turnlog.local.server import MARK_PREFIX, LocalServer

SETTINGS = {
    "listen_addresses": "",
    "port": "5432",  # only names the socket
    "unix_socket_directories": ".",
    "unix_socket_permissions": "0700",
    "fsync": "on",
    "synchronous_commit": "on",
    # Many small writes and short reads, on few cores.
    "max_connections": "200",
    "shared_buffers": "256MB",
    "work_mem": "16MB",
    "wal_buffers": "16MB",
    "max_wal_size": "2GB",
    "checkpoint_timeout": "15min",
    "random_page_cost": "1.1",
    "jit": "off",
    "max_parallel_workers_per_gather": "0",
    # No chat text in the log. An ERROR can quote a value, and ranks below LOG here; `terse` drops DETAIL and CONTEXT.
    "log_min_messages": "log",
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_parameter_max_length": "0",
    "log_checkpoints": "off",
}

# A socket's whole path has about 100 bytes, and drivers split a host at commas.
_USABLE_SOCKET_FOLDER = re.compile(rb"[^,]{1,85}")


class LocalPostgres(LocalServer):
    """`with LocalPostgres(data_dir) as postgres:` gives a superuser at `postgres.dsn`."""

    name = "Postgres"
    _program = "postgres"
    _stop_signal = signal.SIGINT  # "fast" shutdown: close the sessions, then checkpoint
    _failure_line = re.compile(r"(?:FATAL|PANIC|^initdb(?!: warning)(?:: error)?|error): (.+)", re.MULTILINE)

    def __init__(self, data_dir: Path, settings: Mapping[str, str] | None = None) -> None:
        super().__init__(data_dir)
        self.settings = {**SETTINGS, **(settings or {})}
        self._pid_file = self.data / "postmaster.pid"
        self.socket_folder = self.data
        if not _USABLE_SOCKET_FOLDER.fullmatch(bytes(self.data)):
            self.socket_folder = Path(f"/tmp/turnlog-{os.geteuid()}", hashlib.sha256(bytes(self.data)).hexdigest()[:24])

    @property
    def dsn(self) -> str:
        """The same for every start in this data folder."""
        return f"postgresql://postgres@/postgres?host={quote(bytes(self.socket_folder))}&port={self.settings['port']}"

    def stop(self) -> None:
        if self._lock.is_locked and self.socket_folder != self.data:
            with suppress(OSError):
                self.socket_folder.unlink()
        super().stop()

    def _prepare(self) -> list[str | Path]:
        tools = programs.postgres_bin()
        if not self.data.exists():
            self._create_cluster(tools)
        account.hand_over(self.data)
        self.data.chmod(0o700)
        self._remove_stale_locks()
        if self.socket_folder != self.data:
            self._link_socket_folder()
        # Postgres repeats `cluster_name` in the title of each of its processes.
        settings = {**self.settings, "cluster_name": self._mark}
        return [tools / "postgres", "-D", account.working_folder(), *(f"--{k}={v}" for k, v in settings.items())]

    def _is_ready(self) -> bool:
        lines = self._read_pid_file()
        return lines[:1] == [str(self.pid)] and lines[7:8] == ["ready"]

    def _create_cluster(self, tools: Path) -> None:
        """Build it under another name, so that an interrupted first start leaves no half-made cluster."""
        for abandoned in self.folder.glob("unfinished-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        build = Path(tempfile.mkdtemp(prefix="unfinished-", dir=self.folder))
        uid = pwd.getpwnam("nobody").pw_uid if account.is_root() else os.geteuid()  # initdb needs a user with a name
        account.hand_over(build, uid)
        access = ["--username=postgres", "--auth-local=trust", "--auth-host=scram-sha-256"]
        text = ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        self._run([tools / "initdb", "-D", account.working_folder(), *access, *text], build, uid)
        build.rename(self.data)

    def _read_pid_file(self) -> list[str]:
        try:
            return [line.strip() for line in self._pid_file.read_text(errors="replace").splitlines()]
        except FileNotFoundError:
            return []

    def _remove_stale_locks(self) -> None:
        """Postgres trusts a lock file while any process has its ID, be that a zombie or a stranger after a reboot."""
        with suppress(IndexError, ValueError, psutil.Error):
            command = self._command_of(psutil.Process(int(self._read_pid_file()[0])))
            if command and MARK_PREFIX not in command:
                return  # perhaps started on this folder by hand, so the lock stands
        for stale in (self._pid_file, *self.data.glob(".s.PGSQL.*")):
            stale.unlink(missing_ok=True)

    def _link_socket_folder(self) -> None:
        links = self.socket_folder.parent
        links.mkdir(mode=0o700, exist_ok=True)
        status = links.lstat()
        if status.st_uid != os.geteuid() or status.st_mode & (stat.S_IRWXG | stat.S_IRWXO):
            raise Unavailable(f"{links} is not private to this user: remove it, or choose a shorter --data-dir")
        self.socket_folder.unlink(missing_ok=True)
        self.socket_folder.symlink_to(self.data)
