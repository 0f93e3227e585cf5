"""What the writers read and what they return."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any


@dataclass(slots=True)
class Said:
    """A turn as plain text. `speaker` is set if someone other than the session's owner said it."""

    seq: int
    event_id: str
    role: str
    text: str
    created_at: datetime
    speaker: str | None = None
    recorded_at: datetime | None = None


@dataclass(slots=True)
class Fact:
    """`cites` are the user turns that support it, oldest first; its writer read from `read_from` to `read_through`.

    A fact supersedes the earlier ones in its `slot`. With `ends`, it supersedes only those that hold this word:
    "I left Acme" says nothing against "I work at Initech".
    """

    text: str
    cites: list[Said]
    read_from: int
    read_through: int
    slot: str | None = None
    ends: str | None = None
    memory_type: str = "semantic"
    attributes: dict[str, Any] | None = None


def speaker_of(actor_id: str | None, owner_id: str | None) -> str | None:
    """The actor, unless it is the owner or only repeats a role."""
    anonymous = ("user", "human", "assistant", "ai", "agent", "bot", (owner_id or "").casefold())
    return None if actor_id is None or actor_id.casefold() in anonymous else actor_id
