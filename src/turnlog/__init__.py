"""Turnlog: event-sourced chat memory for AI applications."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from turnlog.client import AsyncClient, Client
    from turnlog.errors import TurnlogError
    from turnlog.projections.custom import CustomProjection
    from turnlog.service.turnlog import Turnlog
    from turnlog.wire.sessions import SessionTurn
    from turnlog.wire.turns import ToolCall, Turn

__all__ = ["AsyncClient", "Client", "CustomProjection", "SessionTurn", "ToolCall", "Turn", "Turnlog", "TurnlogError"]

# Imported on first use, so that a client or `--help` does not pay for the server.
_HOMES = {
    "AsyncClient": "client",
    "Client": "client",
    "CustomProjection": "projections.custom",
    "SessionTurn": "wire.sessions",
    "ToolCall": "wire.turns",
    "Turn": "wire.turns",
    "Turnlog": "service.turnlog",
    "TurnlogError": "errors",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'turnlog' has no attribute {name!r}")
    return getattr(importlib.import_module(f"turnlog.{_HOMES[name]}"), name)
