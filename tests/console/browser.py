"""Finds Chromium. Run as a script, as `make test` does, it installs Debian's if there is none."""

import os
import shutil
import subprocess
import sys

MISSING = "The console's tests need Chromium or Chrome. Put it on PATH, or name it in TURNLOG_TEST_CHROMIUM."
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def find_chromium():
    given = os.environ.get("TURNLOG_TEST_CHROMIUM")
    return next(filter(None, map(shutil.which, [given] if given else ["chromium", "google-chrome"])), None)


def install():
    if os.environ.get("TURNLOG_TEST_CHROMIUM") or not shutil.which("apt-get"):
        return
    apt = ["apt-get", "-qq"]
    if os.geteuid() != 0:
        if not shutil.which("sudo"):
            return
        apt = ["sudo", "--non-interactive", *apt]
    print("Installing the package chromium, for the console's tests.", flush=True)
    for step in (["update"], ["install", "--yes", "--no-install-recommends", "chromium"]):
        subprocess.run([*apt, *step], env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    if not find_chromium():
        install()
    if not find_chromium():
        print(MISSING, "They will fail; the other tests still run.", file=sys.stderr)
