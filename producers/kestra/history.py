"""Tells which messages of a save are new.

Kestra saves a whole window of messages without IDs: the end of the row that the run loaded, then what the run added.
When runs overlap, that row is no longer the present one, so a save is matched against the row's recent versions.
"""

from collections.abc import Sequence
from hashlib import blake2b

import msgspec

from turnlog.wire.turns import Turn, TurnEvent

# The most that a row is given while Kestra's own limit has not shown itself.
WIDEST_ROW = 200
_FINGERPRINTS_KEPT = 8192


class Version(msgspec.Struct, array_like=True):
    """A row as fingerprints. The system message is apart, because it does not slide with the others."""

    system: bytes | None = None
    messages: list[bytes] = []

    @classmethod
    def of(cls, turns: Sequence[Turn]) -> "Version":
        systems = [_fingerprint(turn) for turn in turns if turn.role == "SYSTEM"]
        return cls(systems[-1] if systems else None, [_fingerprint(turn) for turn in turns if turn.role != "SYSTEM"])


class History(msgspec.Struct):
    """`versions` is newest first. Once Kestra has evicted a message, its longest save shows its limit."""

    versions: list[Version]
    longest_save: int = 0
    has_evicted: bool = False
    # A run that added nothing has put an older version back.
    is_rewound: bool = False

    @property
    def row_limit(self) -> int:
        # A row that is too long does no harm: Kestra cuts it as it loads.
        return self.longest_save if self.has_evicted else max(self.longest_save, WIDEST_ROW)

    def remember(self, version: Version, *, is_rewound: bool = False) -> None:
        self.is_rewound = is_rewound
        self.versions = [version, *(older for older in self.versions if older != version)]
        kept = sum(len(older.messages) + 1 for older in self.versions[2:])
        while kept > _FINGERPRINTS_KEPT:
            kept -= len(self.versions.pop().messages) + 1

    def take_save(self, turns: Sequence[Turn]) -> list[int]:
        """Remember a save, and return the indexes of its new turns."""
        saved = Version.of(turns)
        sliding = [index for index, turn in enumerate(turns) if turn.role != "SYSTEM"]
        questions = [place for place, index in enumerate(sliding) if turns[index].role == "USER"]
        loaded, carried = self._origin(saved.messages, questions[-1] if questions else None)
        new = sliding[carried:]
        if saved.system not in (None, loaded.system, self.versions[0].system):
            new.append(max(index for index, turn in enumerate(turns) if turn.role == "SYSTEM"))
        self.longest_save = max(self.longest_save, len(turns))
        self.has_evicted |= 0 < carried < len(loaded.messages)
        adds_nothing = carried == len(sliding)
        self.remember(saved, is_rewound=adds_nothing and (self.is_rewound or saved != self.versions[0]))
        return sorted(new)

    def _origin(self, saved: list[bytes], question: int | None) -> tuple[Version, int]:
        """The version that the run loaded, and how many of its messages the save begins with."""
        present = self.versions[0]
        # A run adds one user message. Where that reading fits the present row it wins, so that a conversation which
        # repeats itself word for word is not taken for a save that changed nothing.
        if question is not None and not self.is_rewound and _overlap(present.messages, saved) in (question, len(saved)):
            follows = present.messages[-question:] == saved[:question] if question else not present.messages
            if follows:
                return present, question
        overlaps = [(version, _overlap(version.messages, saved)) for version in self.versions]
        loaded, carried = max(overlaps, key=lambda found: (found[1], -len(found[0].messages)))
        return (loaded, carried) if carried else (present, 0)


def row_window(turns: Sequence[TurnEvent], limit: int) -> list[TurnEvent]:
    """The last system message and the newest others, `limit` in all, without results whose call is out."""
    system = [index for index, turn in enumerate(turns) if turn.role == "SYSTEM"][-1:]
    others = [index for index, turn in enumerate(turns) if turn.role != "SYSTEM"]
    start = max(len(others) + len(system) - limit, 0)
    while start < len(others) and turns[others[start]].role == "TOOL":
        start += 1
    return [turns[index] for index in sorted(system + others[start:])]


def _overlap(earlier: list[bytes], later: list[bytes]) -> int:
    """The length of the longest end of `earlier` that `later` begins with."""
    for start in range(max(len(earlier) - len(later), 0), len(earlier)):
        if earlier[start] == later[0] and earlier[start:] == later[: len(earlier) - start]:
            return len(earlier) - start
    return 0


def _fingerprint(turn: Turn) -> bytes:
    said = (turn.role, turn.content, turn.tool_calls, turn.tool_call_id)
    return blake2b(msgspec.json.encode(said), digest_size=8).digest()
