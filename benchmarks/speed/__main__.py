"""Time Turnlog, its peers and the floors beneath them, on servers that this command starts."""

import multiprocessing
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click

from benchmarks.speed import chat, chores, growth, history, races, recall, report
from benchmarks.speed.contenders import CONTENDERS, LOGS, in_process_name
from benchmarks.speed.stage import Measure, run, set_up

# Each part's measurements, with whom each is run for.
PARTS: dict[str, list[tuple[Measure, Iterable[str]]]] = {
    "append": [(races.append_one, CONTENDERS)],
    "hundreds": [(races.append_hundreds, CONTENDERS)],
    "context": [(races.context, CONTENDERS)],
    "recall": [(recall.mem0, [recall.MEM0]), (recall.recall, LOGS), (recall.large_owner, LOGS)],
    "history": [(races.floors, [report.FLOOR]), (history.history, LOGS), (history.replay_singles, LOGS)],
    "background": [(chat.background, LOGS), (chat.lasting_appends, LOGS)],
    "chat": [(chat.mixed, LOGS)],
    "chores": [(chores.chores, LOGS)],
    "footprint": [(history.footprint, LOGS), (chores.start_up, LOGS)],
    "growth": [(growth.growth, LOGS)],
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--seconds", default=4.0, show_default=True, help="The length of each timed load.")
@click.option("--scale", default=1.0, show_default=True, help="Multiplies the sizes of the large data sets.")
@click.option("--chart", type=click.Path(path_type=Path), help="Also draw the ratios, into this PNG file.")
def main(parts: tuple[str, ...], seconds: float, scale: float, chart: Path | None) -> None:
    os.environ.update(MEM0_TELEMETRY="False", OPENAI_AGENTS_DISABLE_TRACING="1", LANGSMITH_TRACING="false")
    figures: report.Figures = defaultdict(dict)
    # A new process for each measurement, so that none inherits another's imports or garbage.
    processes = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, set_up(Path(folder), seconds, scale) as stage, processes:
        try:
            for measure, names in (step for part in parts or PARTS for step in PARTS[part]):
                for name in names:
                    click.echo(f"{measure.__name__}: {name}", err=True)
                    for work, figure in processes.submit(run, measure, stage, name).result().items():
                        figures[work][in_process_name(name) if name in LOGS else name] = figure
        finally:
            click.echo(report.tables(figures))
    if chart:
        report.chart(figures, chart)


if __name__ == "__main__":
    main()
