"""Idempotency keys that come from what a turn says, so that they outlast a file's name, format and spelling.

A turn's key covers the turns before it in its session, which keeps two equal turns apart. The chain starts afresh at
each time later than all before it, so that exports of overlapping periods agree on the turns that they share.
Changing any of this would double the turns of an import that is run again.
"""

from hashlib import blake2b

import msgspec

from turnlog.producers.importers.source import Entry
from turnlog.producers.turns import CleanTurn
from turnlog.wire.turns import TurnEvent, text_of

_encode_sorted = msgspec.json.Encoder(order="sorted").encode


class Chain(msgspec.Struct, array_like=True, gc=False):
    """Where one session's keys have got to."""

    last_key: str = ""
    latest: float = float("-inf")

    def key_for(self, entry: Entry) -> str:
        turn = entry.turn
        if given := turn.key or entry.event_id:
            return given
        if entry.source_id:
            return _hash(f"{entry.source_id}\0{gist(turn)}")
        if turn.created_at is None:
            self.last_key = key_after(self.last_key, turn)
            return self.last_key
        seconds = turn.created_at.timestamp()
        if seconds > self.latest:
            self.last_key, self.latest = "", seconds
        self.last_key = _hash(f"{self.last_key}\0{int(seconds)}\0{turn.created_at.microsecond}\0{gist(turn)}")
        return self.last_key


def known_by_place_alone(entry: Entry) -> bool:
    """Whether nothing but the turns before it tells this turn from an equal one in another source."""
    return not (entry.turn.created_at or entry.turn.key or entry.source_id or entry.event_id)


def key_after(key: str, turn: CleanTurn | TurnEvent) -> str:
    """The key of a turn without a time."""
    return _hash(f"{key}\0\0{gist(turn)}")


def salted(salt: str, key: str) -> str:
    """Sets a source's keys apart from those of another that says the same."""
    return _hash(f"{salt}\0{key}") if salt else key


def gist(turn: CleanTurn | TurnEvent) -> str:
    """Who said what, the same for a turn as sent and as stored, and whatever a file's line endings."""
    content, more = turn.content, ""
    if not isinstance(content, str):
        media = [part for part in content if part.get("type", "text") != "text"]
        content, more = text_of(content), _encode_sorted(media).decode() if media else ""
    if turn.tool_calls:
        more += _encode_sorted([(call.id, call.name) for call in turn.tool_calls]).decode()
    text = content.replace("\r\n", "\n").strip()
    return f"{turn.role.lower()}\0{turn.actor_id or ''}\0{turn.tool_call_id or ''}\0{more}\0{text}"


def _hash(text: str) -> str:
    return blake2b(text.encode(), digest_size=16).hexdigest()
