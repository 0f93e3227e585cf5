"""How far the folds have come, what they decided, and which bodies must still leave the log."""

from turnlog.projections.base import Projection

PROJECTION = Projection("progress", tables={"outcomes": ["partition", "log_offset"]})
