"""A disk that a test can fill, for the data folder of one `turnlog serve`."""

import errno
import resource
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psutil

from turnlog.local import account


def small_disk(folder):
    folder.mkdir()
    disk = Tmpfs(folder)
    return disk if subprocess.run([*disk.prefix, "true"], capture_output=True).returncode == 0 else SizeLimit()


class Tmpfs:
    """A real file system, mounted where only the command and its children see it."""

    def __init__(self, folder):
        self._folder = folder
        as_user = [] if account.is_root() else ["--user", "--map-current-user", "--keep-caps"]
        script = 'mount -t tmpfs -o size=250m,mode=700 tmpfs "$0" && exec "$@"'
        self.prefix = ["unshare", *as_user, "--mount", "sh", "-c", script, folder]

    @contextmanager
    def full(self, pid):
        ballast = Path(f"/proc/{pid}/root{self._folder}/ballast")
        with ballast.open("wb", buffering=0) as file:
            try:
                while True:
                    file.write(bytes(2**20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
        try:
            yield
        finally:
            ballast.unlink()


class SizeLimit:
    """Where the kernel allows no such mount, a file size limit of nothing fails every write instead."""

    prefix = ()

    @contextmanager
    def full(self, pid):
        self._limit(pid, 0)
        try:
            yield
        finally:
            self._limit(pid, resource.RLIM_INFINITY)

    def _limit(self, pid, size):
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
        for child in psutil.Process(pid).children(recursive=True):
            command = ["prlimit", f"--pid={child.pid}", f"--fsize={size}:"]
            account.spawn(command, Path("/"), subprocess.DEVNULL).wait()
