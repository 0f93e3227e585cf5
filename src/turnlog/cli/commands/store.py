from typing import IO, Any

import click

from turnlog.cli.calling import read_fields, send, show
from turnlog.cli.options import Command, server_options
from turnlog.detectors import DETECTORS

_TTLS = {"sessionTtl": "session_ttl", "memoryTtl": "memory_ttl"}


@click.group("store")
def command() -> None:
    """Make, list and configure stores."""


def _settings_options(command: Command) -> Command:
    rule = f"One of {', '.join(DETECTORS)}, or else an RE2 pattern. Repeatable."
    for add in (
        server_options,
        click.option("--file", type=click.File("rb"), help="Settings as JSON, such as `memoryTypes`. Options win."),
        click.option("--exclusion-prompt", metavar="TEXT", help="What a language model is asked to leave out."),
        click.option("--no-exclusions", is_flag=True, help="Remove all --redact and --drop rules."),
        click.option("--drop", metavar="RULE", multiple=True, help=f"Drop derived text that matches. {rule}"),
        click.option("--redact", metavar="RULE", multiple=True, help=f"Redact matches in derived text. {rule}"),
        click.option("--summary-retain", type=int, help="How many of the newest turns stay out of the summary."),
        click.option("--summary-threshold", type=int, help="Summarize once this many turns are waiting."),
        click.option("--summarize/--no-summarize", default=None, help="Whether sessions get summaries."),
        click.option("--memory-ttl", metavar="DURATION|none", help="How long memories last, such as P365D."),
        click.option("--session-ttl", metavar="DURATION|none", help="How long idle sessions last, such as PT1H."),
    ):
        command = add(command)
    return command


@command.command()
@click.argument("store")
@_settings_options
def create(**options: Any) -> None:
    """Make STORE, unless it exists."""
    from turnlog.errors import Conflict, NotFound
    from turnlog.service.turnlog import Turnlog
    from turnlog.wire import codec
    from turnlog.wire.stores import StoreChanges

    request: StoreChanges = codec.checked(_take_settings(options), StoreChanges)

    async def make(turnlog: Turnlog) -> object:
        try:
            await turnlog.get_store()
        except NotFound:
            return await turnlog.execute(Turnlog.put_store, request)
        raise Conflict(f"The store {turnlog.store_id!r} exists. `turnlog store update` changes its settings.")

    show(make, options)


@command.command()
@click.argument("store")
@_settings_options
def update(**options: Any) -> None:
    """Change some of STORE's settings. --redact and --drop together replace its rules."""
    from turnlog.wire.stores import StoreOperations

    send(StoreOperations.update_store, _take_settings(options), options)


@command.command("show")
@click.argument("store", default="default")
@server_options
def show_store(**options: Any) -> None:
    """Show STORE's settings."""
    show(lambda turnlog: turnlog.get_store(), options)


@command.command("list")
@server_options
def list_all(**options: Any) -> None:
    """List all stores with their settings."""
    from turnlog.service.stores import list_stores
    from turnlog.service.turnlog import Turnlog
    from turnlog.wire.stores import ListStores

    async def every(turnlog: Turnlog) -> object:
        page = await list_stores(turnlog.pipeline, ListStores())
        stores = page.items
        while page.next_cursor:
            page = await list_stores(turnlog.pipeline, ListStores(cursor=page.next_cursor))
            stores += page.items
        return stores

    show(every, options)


@command.command()
@click.argument("store", default="default")
@server_options
def health(**options: Any) -> None:
    """Show whether STORE's features work."""
    show(lambda turnlog: turnlog.health(), options)


def _take_settings(options: dict[str, Any]) -> dict[str, Any]:
    """Leaves in `options` only those that say where the store is."""
    rules = [
        {"detector" if rule in DETECTORS else "pattern": rule, "action": action}
        for action in ("redact", "drop")
        for rule in options.pop(action)
    ]
    given = {
        "summarize": options.pop("summarize"),
        "summaryThreshold": options.pop("summary_threshold"),
        "summaryRetain": options.pop("summary_retain"),
        "exclusionPrompt": options.pop("exclusion_prompt"),
    }
    file: IO[bytes] | None = options.pop("file")
    fields = read_fields(file, given)
    if options.pop("no_exclusions") or rules:
        fields["exclusions"] = rules
    for field, option in _TTLS.items():
        if (ttl := options.pop(option)) is not None:
            fields[field] = None if ttl == "none" else ttl
    return fields
