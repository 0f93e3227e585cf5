from typing import Any

import click

from turnlog.cli.options import option, server_options, store_option
from turnlog.cli.progress import counted


@click.group("bridge")
def command() -> None:
    """Keep Turnlog in step with another system."""


@command.command()
@click.argument("source_topic", metavar="TOPIC")
@option("--brokers", metavar="HOST:PORT", help="The cluster that holds TOPIC.  [default: that of --kafka]")
@option("--group", metavar="NAME", help="The consumer group.  [default: one for this log, store and topic]")
@click.option("--store-tools", is_flag=True, help="Keep tool calls and results.")
@click.option("--until-caught-up", is_flag=True, help="Stop at the end of the topic.")
@store_option
@server_options
def kafka(
    source_topic: str, brokers: str | None, group: str | None, store_tools: bool, until_caught_up: bool, **options: Any
) -> None:
    """Feed the log from a topic of JSON turns that are keyed by session.

    Each record has one effect, however often it is delivered. A bad record is reported and skipped.
    """
    import msgspec

    from turnlog.cli.running import connect, run
    from turnlog.events.keys import hashed
    from turnlog.producers.kafka_bridge import KafkaBridge

    async def main() -> None:
        async with connect(**options) as turnlog:
            pipeline = turnlog.pipeline
            settings = msgspec.structs.replace(pipeline.settings, kafka=brokers or pipeline.settings.kafka)
            if not settings.kafka:
                raise click.UsageError("Say which Kafka holds the topic, with --brokers HOST:PORT.")
            if (settings.kafka, source_topic) == (pipeline.settings.kafka, settings.topic):
                raise click.UsageError(f"{source_topic!r} is the log itself. Give the topic that your platform writes.")
            await pipeline.stores.get(turnlog.store_id)
            own_group = f"turnlog-bridge-{hashed(pipeline.log.id, turnlog.store_id, source_topic)[:16]}"
            bridge = KafkaBridge(
                turnlog.append_many, settings, source_topic, group or own_group, store_tools=store_tools
            )
            try:
                await bridge.run(until_caught_up=until_caught_up)
            finally:
                tally = bridge.tally
                click.echo(f"Stored {counted(tally.stored, 'turn')}; skipped {counted(tally.refused, 'bad record')}.")
                if tally.tool_turns_left_out:
                    click.echo(f"Left out the tool calls or results of {counted(tally.tool_turns_left_out, 'turn')}.")

    run(main(), until_stopped=True)


@command.command()
@option("--table", default="chat_memory", show_default=True, metavar="NAME", help="The plugin's `tableName`.")
@option("--kestra-postgres", metavar="DSN", help="The database and user that the plugin has.  [default: Turnlog's]")
@click.option(
    "--store-tools/--no-store-tools",
    envvar="TURNLOG_STORE_TOOLS",
    default=True,
    help="Keep tool calls and results, as Kestra does.  [default: keep]",
)
@click.option("--detach", is_flag=True, help="Log the saves that are waiting, remove the triggers, and exit.")
@store_option
@server_options
def kestra(table: str, kestra_postgres: str | None, store_tools: bool, detach: bool, **options: Any) -> None:
    """Log what Kestra's PostgreSQL memory saves, and keep its rows equal to the sessions."""
    from turnlog.cli.running import connect, run
    from turnlog.producers.kestra.table import checked_name
    from turnlog.service.kestra.bridge import KestraBridge

    checked_name(table)

    async def work() -> None:
        async with (
            connect(**options) as turnlog,
            KestraBridge.open(turnlog, table, postgres=kestra_postgres, store_tools=store_tools) as bridge,
        ):
            if detach:
                await bridge.detach()
                click.echo(f"Saves to {bridge.table.name} are no longer captured.")
            else:
                click.echo(f"Bridging {bridge.table.name} and the store {turnlog.store_id!r}.")
                await bridge.run()

    run(work(), until_stopped=not detach)
