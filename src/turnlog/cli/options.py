"""Options that several commands share."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def option(name: str, *more_names: str, **attributes: Any) -> Callable[[Command], Command]:
    """A click option that is also the environment variable TURNLOG_<NAME>."""
    return click.option(name, *more_names, envvar=f"TURNLOG_{name[2:].upper().replace('-', '_')}", **attributes)


def server_options(command: Command) -> Command:
    """Where the log and the projections are. Their names are fields of `Settings`."""
    for add in (
        option("--topic", metavar="NAME", help="The Kafka topic.  [default: turnlog]"),
        option("--schema", metavar="NAME", help="The Postgres schema.  [default: turnlog]"),
    ):
        command = add(command)
    return place_options(command)


def place_options(command: Command) -> Command:
    """Which servers to use."""
    for add in (
        option("--kafka", metavar="HOST:PORT|local", help="Keep the log in Kafka, not in Postgres."),
        option("--postgres", metavar="DSN", help="Use this Postgres, not an embedded one."),
        option("--data-dir", metavar="DIR", help="The folder of the embedded servers, or of a running `serve`."),
    ):
        command = add(command)
    return command


def store_option(command: Command) -> Command:
    return option("--store", default="default", show_default=True, help="The store.")(command)


def partitions_option(command: Command) -> Command:
    return option("--partitions", type=int, help="How many partitions a new log gets.  [default: 4]")(command)


def time_options(command: Command) -> Command:
    for name, text in (
        ("--until", "Only turns before this time."),
        ("--since", "Only turns from this time on (UTC unless it says)."),
    ):
        command = click.option(name, metavar="TIME", callback=_time, help=text)(command)
    return command


def _time(context: click.Context, parameter: click.Parameter, text: str | None) -> datetime | None:
    try:
        return None if text is None else datetime.fromisoformat(text)
    except ValueError:
        raise click.BadParameter("write it as 2024-05-31 or 2024-05-31T14:30:00+02:00.") from None
