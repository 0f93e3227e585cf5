"""Long-term memories."""

from turnlog.events.commits.derived import FactsExtracted
from turnlog.events.commits.sessions import OwnerErased, SessionDeleted, TurnsErased
from turnlog.projections.base import Projection
from turnlog.projections.memories import erasing, facts

PROJECTION = Projection(
    "memories",
    folds={
        FactsExtracted: facts.store,
        TurnsErased: erasing.follow_turns,
        SessionDeleted: erasing.forget_session,
        OwnerErased: erasing.erase_owner,
    },
    tables={"memories": ["log_offset"]},
    after=["window"],
    owner_streams="SELECT stream FROM turnlog.memories WHERE owner = $1",
)
