"""Stores and their settings."""

from turnlog.events.commits.stores import StoreConfigured
from turnlog.projections.base import Projection
from turnlog.projections.stores import fold

PROJECTION = Projection("stores", folds={StoreConfigured: fold.configure}, tables={"stores": ["log_offset"]})
