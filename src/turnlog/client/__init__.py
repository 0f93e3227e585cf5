"""The HTTP clients."""

from turnlog.client.clients import AsyncClient, Client

__all__ = ["AsyncClient", "Client"]
