"""Long-term memories: facts extracted from turns, and memories written directly."""

from turnlog.events.commits.derived import FactsExtracted
from turnlog.events.commits.memories import MemoriesExpired, MemoryErased, MemoryWritten, RequestExpired, RequestNoted
from turnlog.events.commits.sessions import OwnerErased, SessionDeleted, TurnsErased
from turnlog.projections.base import Projection
from turnlog.projections.memories import changing, erasing, facts, requests

PROJECTION = Projection(
    "memories",
    folds={
        FactsExtracted: facts.store,
        MemoryWritten: changing.write,
        MemoryErased: changing.erase,
        MemoriesExpired: erasing.expire,
        TurnsErased: erasing.follow_turns,
        SessionDeleted: erasing.forget_session,
        OwnerErased: erasing.erase_owner,
        RequestNoted: requests.note,
        RequestExpired: requests.expire,
    },
    tables={
        "memories": ["log_offset"],
        "withdrawn_facts": ["log_offset"],
        "memory_changes": [],
        "noted_requests": ["log_offset"],
    },
    after=["window"],
    owner_streams="""
        SELECT stream FROM turnlog.memories WHERE owner = $1
        UNION SELECT stream FROM turnlog.withdrawn_facts WHERE owner = $1
    """,
)
