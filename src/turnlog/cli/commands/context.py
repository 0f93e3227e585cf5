from typing import Any

import click

from turnlog.cli.options import server_options, store_option
from turnlog.cli.terminal import printable


@click.command("context")
@click.argument("session")
@click.option("--window", type=int, help="How many interactions to show.  [default: 50]")
@click.option("--max-messages", type=int, help="Show no more turns than this.")
@click.option("--max-tokens", type=int, help="The token budget.")
@click.option("--summary/--no-summary", "include_summary", default=True, help="Include the session's summary.")
@click.option("--recall", is_flag=True, help="Add the owner's memories that bear on the last user turn.")
@click.option("--query", metavar="TEXT", help="Recall for this text instead. Implies --recall.")
@click.option("--recall-limit", type=int, help="How many memories to add.  [default: 5]")
@click.option("--owner", "owner_id", metavar="ID", help="Refuse unless this is the session's owner.")
@click.option("--namespace", "namespace_id", metavar="ID", help="Recall from this namespace only.")
@click.option("--summary-view", "summary_view_id", metavar="ID", help="Add the owner's briefing from this view.")
@click.option("--as-of", metavar="POSITION|TIME", help="Show the turns that the session held then.")
@click.option(
    "--format",
    type=click.Choice(["text", "openai", "anthropic"]),
    default="text",
    show_default=True,
    help="A transcript, or the API's whole reply as JSON.",
)
@store_option
@server_options
def command(session: str, **options: Any) -> None:
    """Show what the model should see next in SESSION."""
    from turnlog.cli.running import connect, print_json, run
    from turnlog.wire.context import GetContext

    given = {name: options.pop(name) for name in GetContext.__struct_fields__ if name in options}
    fields = {name: value for name, value in given.items() if value is not None}
    fields["recall"] |= "query" in fields

    async def show() -> None:
        async with connect(create=False, **options) as turnlog:
            context = await turnlog.context(session, **fields)
        if context.text is None:
            print_json(context)
            return
        click.echo(printable(context.text))
        counts = f"{context.shown_turns} turns shown, {context.omitted_turns} omitted, {context.tokens} tokens"
        click.echo(f"({counts}{', cut short' if context.truncated else ''})", err=True)

    run(show())
