"""Who a server runs as, and how that account reaches its files.

An ordinary user runs the servers as themselves. Root runs them under a user ID of their own, which may be unable to
walk the path to the data folder (think of /root). So each program starts inside its folder, entered before privileges
are dropped, and names it /proc/self/cwd. No parent's permissions change, and the server keeps no capability.
"""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import IO

# Debian and systemd give this ID to no one. Unlike `nobody`, it is not shared with other daemons.
SERVER_UID = 65523


def is_root() -> bool:
    return os.geteuid() == 0


def server_uid() -> int:
    return SERVER_UID if is_root() else os.geteuid()


def working_folder() -> str:
    """What a spawned program must call the folder it starts in."""
    return "/proc/self/cwd" if is_root() else "."


def hand_over(folder: Path, uid: int = SERVER_UID) -> None:
    """As root, give a folder and all in it to `uid`."""
    if not is_root() or folder.stat().st_uid == uid:
        return
    # Bottom up, so that the folder's own owner says whether the job was finished.
    for _, folders, files, parent in os.fwalk(folder, topdown=False):
        for name in folders + files:
            os.chown(name, uid, uid, dir_fd=parent, follow_symlinks=False)
    os.chown(folder, uid, uid)


def spawn(
    command: Sequence[str | Path], folder: Path, output: IO[bytes] | int, uid: int = SERVER_UID
) -> subprocess.Popen[bytes]:
    """Start a program inside `folder`: as `uid` if we are root, and without our environment's secrets."""
    root = is_root()
    return subprocess.Popen(
        command,
        cwd=folder,
        env={"PATH": os.defpath, "LC_ALL": "C.UTF-8", "TZ": "UTC"},
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=subprocess.STDOUT,
        user=uid if root else None,
        group=uid if root else None,
        extra_groups=[] if root else None,
        umask=0o077,
        start_new_session=True,  # Ctrl-C reaches only the parent, which drains its work before it stops the server
    )
