from typing import Any

import click

from turnlog.cli.options import option, partitions_option, server_options


@click.command("serve")
@option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@option("--port", type=click.IntRange(0, 65535), default=8420, show_default=True, help="The port to listen on.")
@server_options
@partitions_option
@option("--no-worker", is_flag=True, help="Leave the folds and background work to `turnlog worker`.")
def command(host: str, port: int, no_worker: bool, **options: Any) -> None:
    """Run the HTTP API and the processors."""
    from turnlog.cli.running import run

    run(_serve(host, port, no_worker, options), until_stopped=True)


async def _serve(host: str, port: int, no_worker: bool, options: dict[str, Any]) -> None:
    import asyncio
    import gc

    from turnlog.api.app import App
    from turnlog.api.server import listen, serving, url_of
    from turnlog.processors.pipeline import Pipeline
    from turnlog.processors.worker import run_worker
    from turnlog.service.data_folder import DataFolder
    from turnlog.service.servers import servers
    from turnlog.service.supervision import alongside
    from turnlog.service.turnlog import Turnlog
    from turnlog.settings import Settings

    settings = Settings.load(**options)
    folder = DataFolder(settings)
    with listen(host, port) as listener:
        async with servers(settings, share=False) as found, Pipeline.open(found.settings) as pipeline:
            key, is_new = (settings.api_key, False) if settings.api_key else folder.api_key()
            with folder.announce(found.settings):
                async with (
                    alongside(None if no_worker else run_worker(pipeline)),
                    serving(App(Turnlog(pipeline), key), listener),
                ):
                    gc.freeze()  # what start-up made is here to stay, and need not be scanned again
                    url = url_of(listener)
                    click.echo(f"Turnlog is serving on {url}, with its log in {pipeline.log.kind.title()}.")
                    if not settings.api_key:
                        file = folder.path / "api-key"
                        click.echo(f"API key: {key} (kept in {file})" if is_new else f"The API key is in {file}")
                    click.echo(f"Console: {url}/console/")
                    await asyncio.Event().wait()
