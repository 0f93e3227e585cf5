from typing import Any

import click

from turnlog.cli.options import option, partitions_option, server_options


@click.command("worker")
@server_options
@partitions_option
@option("--metrics-port", type=click.IntRange(0, 65535), help="Serve /health and /metrics on this port.")
@option("--metrics-host", default="127.0.0.1", show_default=True, help="The address to serve them on.")
def command(metrics_host: str, metrics_port: int | None, **options: Any) -> None:
    """Run the folds and the background work. Workers share the partitions."""
    from turnlog.cli.running import run

    run(_work(metrics_host, metrics_port, options), until_stopped=True)


async def _work(host: str, port: int | None, options: dict[str, Any]) -> None:
    import asyncio
    from contextlib import AsyncExitStack

    from turnlog.api.app import App
    from turnlog.api.routes import health
    from turnlog.api.server import listen, serving, url_of
    from turnlog.processors.pipeline import Pipeline
    from turnlog.processors.worker import run_worker
    from turnlog.service.data_folder import DataFolder
    from turnlog.service.servers import servers
    from turnlog.service.supervision import alongside
    from turnlog.service.turnlog import Turnlog
    from turnlog.settings import Settings

    settings = Settings.load(**options)
    async with AsyncExitStack() as exits:
        listener = None if port is None else exits.enter_context(listen(host, port))
        found = await exits.enter_async_context(servers(settings))
        pipeline = await exits.enter_async_context(Pipeline.open(found.settings))
        click.echo(f"Turnlog is working on its log in {pipeline.log.kind.title()}.")
        if listener:
            key = settings.api_key or DataFolder(settings).api_key()[0]
            await exits.enter_async_context(serving(App(Turnlog(pipeline), key, health.routes()), listener))
            click.echo(f"Its /health and /metrics are on {url_of(listener)}")
        async with alongside(run_worker(pipeline)):  # so that its error comes out unwrapped
            await asyncio.Future()
