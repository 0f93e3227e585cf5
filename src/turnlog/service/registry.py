"""Ties each operation to the function that does it."""

import functools
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar

from turnlog.discovery import modules_in
from turnlog.events.store import Store
from turnlog.processors.pipeline import Pipeline
from turnlog.wire.operation import Operation

Given = TypeVar("Given")
Result = TypeVar("Result")
Handle = Callable[[Pipeline, Store, Given], Awaitable[Result]]


class Handler(NamedTuple):
    run: Handle[Any, Any]
    while_behind: bool
    makes_store: bool
    is_large: bool


_handlers: dict[Operation[..., Any], Handler] = {}


def handles(
    operation: Operation[..., Result], *, while_behind: bool = False, makes_store: bool = False, is_large: bool = False
) -> Callable[[Handle[Given, Result]], Handle[Given, Result]]:
    """`while_behind` lets it run before the projections have caught up; `makes_store`, for a store not yet made.

    Of the reads whose answer `is_large`, only a few run at once.
    """

    def register(run: Handle[Given, Result]) -> Handle[Given, Result]:
        _handlers[operation] = Handler(run, while_behind, makes_store, is_large)
        return run

    return register


@functools.cache
def handlers() -> dict[Operation[..., Any], Handler]:
    modules_in("turnlog.service.handlers")
    return _handlers
