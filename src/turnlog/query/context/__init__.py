"""Turns what is stored about a session into valid model input. Nothing here touches a server."""

from turnlog.query.context.assembly import Background, assemble, window_units
from turnlog.query.context.quoting import Dated

__all__ = ["Background", "Dated", "assemble", "window_units"]
