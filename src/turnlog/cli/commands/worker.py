from typing import Any

import click

from turnlog.cli.options import partitions_option, server_options


@click.command("worker")
@server_options
@partitions_option
def command(**options: Any) -> None:
    """Run the folds and the background work. Workers share the partitions."""
    import asyncio

    from turnlog.cli.running import run
    from turnlog.processors.pipeline import Pipeline
    from turnlog.processors.worker import run_worker
    from turnlog.service.servers import servers
    from turnlog.service.supervision import alongside
    from turnlog.settings import Settings

    async def work() -> None:
        async with servers(Settings.load(**options)) as found, Pipeline.open(found.settings) as pipeline:
            click.echo(f"Turnlog is working on its log in {pipeline.log.kind.title()}.")
            async with alongside(run_worker(pipeline)):  # so that its error comes out unwrapped
                await asyncio.Future()

    run(work(), until_stopped=True)
