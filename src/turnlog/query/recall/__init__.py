"""Ranks an owner's facts and past turns for a query."""

from turnlog.query.recall.recaller import Recaller

__all__ = ["Recaller"]
