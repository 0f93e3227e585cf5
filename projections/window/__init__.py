"""Sessions and their turns. Every check on a session's own state is decided here."""

from turnlog.events.commits.derived import ExtractionReset, FactsExtracted, SummaryWritten
from turnlog.events.commits.sessions import (
    OwnerErased,
    SessionDeleted,
    SessionExpired,
    TurnsAppended,
    TurnsErased,
    TurnsReplaced,
)
from turnlog.projections.base import Projection
from turnlog.projections.window import adding, deriving, removing
from turnlog.projections.window.changes import deciding

PROJECTION = Projection(
    "window",
    folds={
        TurnsAppended: deciding(adding.append, keys=adding.append_keys),
        TurnsReplaced: deciding(adding.replace, keys=adding.replace_keys),
        TurnsErased: removing.erase_turns,
        SessionDeleted: deciding(removing.delete),
        SessionExpired: deciding(removing.expire),
        OwnerErased: deciding(removing.erase_owner),
        SummaryWritten: deciding(deriving.accept_summary),
        FactsExtracted: deciding(deriving.accept_facts),
        ExtractionReset: deciding(deriving.reset_extraction),
    },
    tables={
        "sessions": ["names_offset", "index_due", "indexed_through"],
        "turns": ["log_offset"],
        "idempotency_keys": [],
    },
    owner_streams="SELECT stream FROM turnlog.sessions WHERE owner = $1",
)
