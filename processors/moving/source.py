"""What a move reads from."""

from collections.abc import AsyncGenerator, Callable
from typing import Protocol

from turnlog.events.event import Event

# The name of a step, and the fraction of it that is done, if known.
Progress = Callable[[str, float | None], None]


class Source(Protocol):
    """`digest` is that of the projections of the events read, and `junk` counts the records that were no events.

    Both are known once `events` has ended.
    """

    partitions: int
    digest: str | None
    junk: int

    def events(self, progress: Progress) -> AsyncGenerator[list[Event], None]:
        """Each event once, each stream's in order. It ends without an error only if nothing is missing."""

    async def check_copy(self, digest: str) -> None:
        """Raise unless a log with these events, whose projections have `digest`, can take the source's place."""
