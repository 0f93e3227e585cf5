"""Every operation, as the methods that the in-process object and the HTTP clients have in common."""

import asyncio
from abc import ABC, abstractmethod
from typing import Any

from turnlog.wire.analytics import AnalyticsOperations
from turnlog.wire.base import Request
from turnlog.wire.context import ContextOperations
from turnlog.wire.extraction import ExtractionOperations
from turnlog.wire.keys import KeyOperations
from turnlog.wire.memories import MemoryOperations
from turnlog.wire.namespaces import NamespaceOperations
from turnlog.wire.operation import Operation
from turnlog.wire.owners import OwnerOperations
from turnlog.wire.recall import RecallOperations
from turnlog.wire.sessions import SessionOperations
from turnlog.wire.status import StatusOperations
from turnlog.wire.stores import StoreOperations
from turnlog.wire.views import ViewOperations

IDLE_POLL_SECONDS = 0.05


class Interface(
    SessionOperations,
    OwnerOperations,
    ContextOperations,
    RecallOperations,
    MemoryOperations,
    ExtractionOperations,
    NamespaceOperations,
    ViewOperations,
    StoreOperations,
    KeyOperations,
    AnalyticsOperations,
    StatusOperations,
):
    """A subclass supplies `call(operation, request)`."""


class AsyncInterface(Interface, ABC):
    """What the in-process object and the async client both are."""

    @abstractmethod
    async def call(self, operation: Operation[..., Any], request: Request) -> Any: ...

    async def wait_until_idle(self) -> None:
        """Return once every fold and all due background work has caught up."""
        while not (await self.status()).idle:  # noqa: ASYNC110 - other processes may be doing the work
            await asyncio.sleep(IDLE_POLL_SECONDS)


def operations() -> list[Operation[..., Any]]:
    return [value for group in Interface.__bases__ for value in vars(group).values() if isinstance(value, Operation)]
