"""What the clients did and saw. Each turn has a number that no other has, and that its text gives away."""

import itertools
import math
import re
from dataclasses import dataclass, field

NEVER = math.inf

_MARK = re.compile(r"tok(\d+)x", re.IGNORECASE)


def text_of(number):
    """One turn in 16 states a fact, so that the extractor has work to do and to lose."""
    return f"My dog is called Tok{number}x." if number % 16 == 0 else f"Noted, tok{number}x."


def role_of(number):
    return "user" if number % 8 == 0 else "assistant"


def numbers_in(text):
    return [int(number) for number in _MARK.findall(text)]


@dataclass(eq=False, slots=True)
class Session:
    store: str
    owner: str
    id: str
    writes: list = field(default_factory=list)
    removals: list = field(default_factory=list)
    reads: list = field(default_factory=list)

    def __str__(self):
        return f"{self.store}/{self.id}"


@dataclass(eq=False, slots=True)
class Write:
    """Turns sent together, however often. Without `acknowledged` or `refused`, it may or may not have landed."""

    session: Session
    turns: range
    began: float
    acknowledged: float = NEVER
    readable: float = NEVER  # later than `acknowledged` with `ack: "log"`
    refused: bool = False
    event_ids: list | None = None


@dataclass(eq=False, slots=True)
class Removal:
    """Of one turn, or of all the session's but those of `spares`. If it `erases`, the facts from them go too."""

    began: float
    erases: bool
    turn: int | None = None
    spares: Write | None = None
    acknowledged: float = NEVER
    settled: float = NEVER  # from then on, no attempt at it can still be on its way


@dataclass(eq=False, slots=True)
class Read:
    """`turns` are the session's last, or all of them if `whole`. The rest are turns quoted in other text."""

    began: float
    ended: float
    turns: list
    whole: bool
    event_ids: list | None = None
    quoted: list = ()
    facts: list = ()
    garbled: int = 0


class History:
    """`now()` counts moments, so that "before" needs no clock."""

    def __init__(self):
        self.now = itertools.count().__next__
        self.sessions = []
        self.write_of = []  # by turn number
        self.surprises = []

    def new_session(self, store, owner, session_id):
        self.sessions.append(Session(store, owner, session_id))
        return self.sessions[-1]

    def new_write(self, session, count):
        write = Write(session, range(len(self.write_of), len(self.write_of) + count), self.now())
        self.write_of += [write] * count
        session.writes.append(write)
        return write
