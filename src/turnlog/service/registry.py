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


_handlers: dict[Operation[..., Any], Handler] = {}


def handles(
    operation: Operation[..., Result], *, while_behind: bool = False, makes_store: bool = False
) -> Callable[[Handle[Given, Result]], Handle[Given, Result]]:
    """`while_behind` lets it run before the projections have caught up; `makes_store`, for a store not yet made."""

    def register(run: Handle[Given, Result]) -> Handle[Given, Result]:
        _handlers[operation] = Handler(run, while_behind, makes_store)
        return run

    return register


@functools.cache
def handlers() -> dict[Operation[..., Any], Handler]:
    modules_in("turnlog.service.handlers")
    return _handlers
