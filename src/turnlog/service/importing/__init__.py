"""Brings a source's turns into a store, once, however often it is run."""

from turnlog.service.importing.report import Refusal, Report
from turnlog.service.importing.run import import_turns

__all__ = ["Refusal", "Report", "import_turns"]
