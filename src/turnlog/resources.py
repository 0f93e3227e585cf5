"""What every part of a running process shares."""

from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Any, Self, TypeVar

from turnlog.database import Database
from turnlog.settings import Settings

Part = TypeVar("Part")


class Resources:
    """`exits` is unwound when the process stops: a part puts its clean-up there."""

    def __init__(self, settings: Settings, db: Database, exits: AsyncExitStack) -> None:
        self.settings = settings
        self.db = db
        self.exits = exits
        self._parts: dict[object, Any] = {}

    def part(self, make: Callable[[Self], Part]) -> Part:
        """The one instance of a model, cache or queue, made when first needed."""
        if make not in self._parts:
            self._parts[make] = make(self)
        part: Part = self._parts[make]
        return part
