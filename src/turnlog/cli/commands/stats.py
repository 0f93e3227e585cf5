from typing import Any, get_args

import click

from turnlog.cli.options import server_options, store_option, time_options
from turnlog.wire.analytics import Activity, Interval, Stats

_HEADINGS = ("Turns", "User", "Assistant", "Tokens", "Sessions", "Owners", "Reply (s)")


@click.command("stats")
@click.option("--by", type=click.Choice(get_args(Interval)), default="day", show_default=True, help="The period.")
@time_options
@click.option("--json", "as_json", is_flag=True, help="Print the API's reply instead of tables.")
@store_option
@server_options
def command(as_json: bool, **options: Any) -> None:
    """Count a store's turns, tokens, sessions and owners over time, with session length and reply time."""
    from turnlog.cli.running import connect, print_json, run

    request = {name: options.pop(name) for name in ("since", "until", "by")}

    async def show() -> None:
        async with connect(create=False, **options) as turnlog:
            stats = await turnlog.stats(**request)
        (print_json if as_json else _print_tables)(stats)

    run(show())


def _print_tables(stats: Stats) -> None:
    if not stats.periods:
        click.echo("No turns.")
        return
    _print_row(f"{stats.by.title()} (UTC)", *_HEADINGS)
    for period in stats.periods:
        start = f"{period.start:%Y-%m-%d %H:%M}" if stats.by == "hour" else f"{period.start:%Y-%m-%d}"
        _print_activity(start, period, period.median_reply_seconds)
    _print_activity("Total", stats.total, stats.reply_seconds.median if stats.reply_seconds else None)
    click.echo()
    _print_row("", "Count", "Mean", "Median", "95%", "Most")
    for name, spread in (
        ("Session (turns)", stats.session_turns),
        ("Session (s)", stats.session_seconds),
        ("Reply (s)", stats.reply_seconds),
    ):
        if spread:
            _print_row(name, spread.count, spread.mean, spread.median, spread.p95, spread.max)


def _print_activity(name: str, of: Activity, reply: float | None) -> None:
    counts = (of.turns, of.user_turns, of.assistant_turns, of.tokens, of.sessions, of.owners)
    _print_row(name, *counts, "-" if reply is None else reply)


def _print_row(name: str, *cells: str | float) -> None:
    texts = (cell if isinstance(cell, str) else f"{cell:,.2f}".removesuffix(".00") for cell in cells)
    click.echo(f"{name:<16}" + "".join(f" {text:>12}" for text in texts))
