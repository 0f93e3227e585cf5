from typing import Any

import click

from turnlog.cli.options import server_options
from turnlog.cli.progress import progress

_UNEMBEDDED = (
    "Some text has no embedding, which is not in the log. Recall finds it by keyword only, until `turnlog serve` or a\n"
    "worker has embedded it. `turnlog status` then says idle."
)


@click.command("replay")
@server_options
def command(**options: Any) -> None:
    """Rebuild all projections from the log. Reads and writes go on meanwhile."""
    from turnlog.cli.running import run
    from turnlog.models.embedder import model_key
    from turnlog.processors.custom.runner import load_projection, project
    from turnlog.processors.custom.supervisor import configured_projections
    from turnlog.processors.pipeline import Pipeline, connected
    from turnlog.processors.replay import replay
    from turnlog.projections.search.vectors import any_due
    from turnlog.service.servers import servers
    from turnlog.settings import Settings

    async def rebuild() -> None:
        async with servers(Settings.load(**options), create=False) as found:
            custom = [load_projection(path) for path in configured_projections(found.settings)]
            async with connected(found.settings) as (db, log):
                with progress("Replaying") as update:
                    await replay(db, log, lambda done, total: update(done / max(total, 1), None))
                model = model_key(found.settings)
                unembedded = model is not None and await any_due(db, model)
            for projection in custom:
                async with Pipeline.open(found.settings) as pipeline:
                    await project(pipeline, projection, rebuild=True)
        click.echo("The projections are rebuilt.")
        if unembedded:
            click.echo(_UNEMBEDDED)

    run(rebuild())
