"""What an import keeps in mind about each session."""

import msgspec

from turnlog.producers.importers.identity import Chain
from turnlog.producers.importers.source import Entry
from turnlog.producers.importers.spill import SpillingMap
from turnlog.service.importing.report import Refusal, Report


class Session(msgspec.Struct, array_like=True, gc=False):
    id: str
    stream: str
    salt: str
    # Which reading of the source imports the session: a later one, if the first took it for a repeat.
    reading: int = 1
    chain: Chain = msgspec.field(default_factory=Chain)
    owner_id: str | None = None
    # Once the store holds the session, its owner is fixed.
    begun: bool = False
    # The store has held the session before, so some turns may be repeats.
    seen_before: bool = False
    refused: bool = False
    left_out: int = 0

    # While all turns so far were repeats, known by their place alone: how many, and their first and last key.
    opening: int | None = 0
    first_key: str = ""
    last_key: str = ""
    # The seq of the last stored turn that was recognized.
    last_seq: int = 0
    # Whether an export's event IDs are this session's own; None until one has been looked for.
    exported_here: bool | None = None


class Sessions(SpillingMap[Session]):
    def __init__(self, report: Report) -> None:
        super().__init__(Session)
        self._report = report

    def refuse(self, session: Session, entry: Entry, cause: str) -> None:
        """Later turns of the session are left too, so that a rerun can add them in order."""
        if not session.refused:
            self._report.refuse(Refusal(session.id, entry.number, cause))
        session.refused = True
        self[session.id] = session
