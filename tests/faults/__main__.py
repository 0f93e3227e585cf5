"""The fault run: `python -m tests.faults --log kafka --turns 1000000 --faults 200`."""

import secrets
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

import click
import uvloop

from tests.faults.checker import KINDS
from tests.faults.nemesis import plan
from tests.faults.run import fault_run


@click.command(context_settings={"show_default": True})
@click.option("--log", "log_kind", type=click.Choice(["postgres", "kafka"]), default="postgres")
@click.option("--turns", type=click.IntRange(1), default=50_000, help="How many turns must be acknowledged.")
@click.option("--faults", type=click.IntRange(0), default=25)
@click.option("--seed", type=int, help="Fixes the faults and each client's choices.  [default: a new one]")
def main(log_kind, turns, faults, seed):
    """Break a deployment of its own while clients use it, then check all that they saw. Exits 1 on a violation."""
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))  # so that the servers are stopped
    seed = secrets.randbelow(10**6) if seed is None else seed
    folder, began = Path(tempfile.mkdtemp(prefix="turnlog-faults-")), time.monotonic()

    def say(line):
        click.echo(f"{time.monotonic() - began:7.1f} s  {line}", err=True)

    say(f"seed {seed}; data and logs are in {folder}, and stay there if the run fails")
    report = uvloop.run(fault_run(log_kind, turns, plan(seed, faults, log_kind), seed, folder, say))
    rows = {"log": log_kind, "seed": str(seed), **report.figures, "seconds in all": round(time.monotonic() - began)}
    rows |= {kind: len(report.violations.get(kind, ())) for kind in [*KINDS, *report.violations]}
    rows["replay equals live"] = "no" if "replay differs" in report.violations else "yes"
    for name, value in rows.items():
        if isinstance(value, dict):
            value = ", ".join(f"{part}: {figure:,}" for part, figure in value.items())
        click.echo(f"{name:<26}{f'{value:,}' if isinstance(value, int) else value}")
    for kind, cases in report.violations.items():
        click.echo("\n  ".join([f"\n{kind}:", *cases[:10]]))
    if report.violations:
        sys.exit(1)
    shutil.rmtree(folder)


main()
