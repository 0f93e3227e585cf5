"""Install conda-forge packages: `python -m turnlog.local.conda SCRATCH BUILD DESTINATION SPEC...`.

This runs as a process of its own, so that the solver's memory and threads never enter a server.
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(scratch: Path, build: Path, destination: Path, specs: list[str]) -> None:
    """Fill `build` with programs that will work once it is renamed to `destination`."""
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=scratch / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records, build, cache_dir=scratch / "packages", alternative_target_prefix=destination, show_progress=False
    )


if __name__ == "__main__":
    scratch, build, destination = map(Path, sys.argv[1:4])
    asyncio.run(install(scratch, build, destination, sys.argv[4:]))
    os._exit(0)  # rattler's threads can crash an interpreter that is shutting down
