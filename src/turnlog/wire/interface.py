"""Every operation, as the methods that the in-process object and the HTTP clients have in common."""

from typing import Any

from turnlog.wire.analytics import AnalyticsOperations
from turnlog.wire.context import ContextOperations
from turnlog.wire.extraction import ExtractionOperations
from turnlog.wire.keys import KeyOperations
from turnlog.wire.memories import MemoryOperations
from turnlog.wire.namespaces import NamespaceOperations
from turnlog.wire.operation import Operation
from turnlog.wire.recall import RecallOperations
from turnlog.wire.sessions import SessionOperations
from turnlog.wire.status import StatusOperations
from turnlog.wire.stores import StoreOperations
from turnlog.wire.views import ViewOperations


class Interface(
    SessionOperations,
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


def operations() -> list[Operation[..., Any]]:
    return [value for group in Interface.__bases__ for value in vars(group).values() if isinstance(value, Operation)]
