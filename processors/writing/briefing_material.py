"""What a briefing's writer reads, and what it hands back."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from turnlog.exclusions import Exclusions
from turnlog.processors.writing.prompts import CALL_BYTES
from turnlog.processors.writing.text import shortened
from turnlog.projections.briefings.sources import Source

# A group's newest memories are read, up to either limit. A context request checks each of them.
MOST_MEMORIES, MODEL_BYTES = 200, 4 * CALL_BYTES
MEMORY_CHARACTERS = 1000


class Note(NamedTuple):
    """A memory without what its store excludes, cut to size. `owner` is set in a group with several."""

    source: Source
    text: str
    attributes: dict[str, Any]
    owner: str | None
    shortened: bool

    def shown(self) -> dict[str, Any]:
        about = {"owner": self.owner, "attributes": self.attributes}
        date = self.source.said_at.date().isoformat()
        return {"date": date, "text": self.text} | {name: value for name, value in about.items() if value}

    def size(self) -> int:
        return len(msgspec.json.encode(self.shown()))


class Written(NamedTuple):
    """`shortened` says that the writer had no room for all that it read."""

    value: str | dict[str, Any]
    shortened: bool = False


def as_notes(newest: Sequence[Source], exclusions: Exclusions, *, name_owners: bool, size: int | None) -> list[Note]:
    """Oldest first, and of no more than `size` bytes."""
    notes, total = [], 0
    for source in newest:
        text = " ".join(exclusions.screen_sentences(source.text).split())
        attributes = exclusions.screen_data(source.attributes)
        too_long = len(msgspec.json.encode(attributes)) > MEMORY_CHARACTERS
        owner = exclusions.screen(source.owner_id) if name_owners else None
        cut = shortened(text, MEMORY_CHARACTERS)
        note = Note(source, cut, {} if too_long else attributes, owner, too_long or cut != text)
        if size and (total := total + note.size()) > size:
            break
        notes.append(note)
    return notes[::-1]
