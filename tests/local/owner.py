"""A separate process that runs an embedded server, as `turnlog serve` does."""

import subprocess
import sys
from contextlib import contextmanager

import psutil

SCRIPT = """
import signal, sys
from pathlib import Path
from {module} import {kind}

signal.signal(signal.SIGINT, lambda *_: print("draining", flush=True))
with {kind}(Path(sys.argv[1])) as server:
    print(server.pid, flush=True)
    sys.stdin.read()
"""


@contextmanager
def owner_process(server):
    """Yield the process and its server's process. On leaving, the owner is told to stop the server."""
    script = SCRIPT.format(module=type(server).__module__, kind=type(server).__name__)
    command = [sys.executable, "-c", script, server.folder.parent]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, start_new_session=True) as owner:
        yield owner, psutil.Process(int(owner.stdout.readline()))
