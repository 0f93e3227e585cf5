"""What is written: seeded chat-like texts of 200 characters, for sessions that have owners."""

import random
import uuid
from pathlib import Path

import orjson

SESSIONS = 1000
CHARACTERS = 200
ROLES = ("user", "assistant")

_OPENINGS = ["Could you check", "I like", "We talked about", "Tell me about", "That reminds me of", "Here is", "I need"]
_KINDS = ["quiet", "cheap", "second", "northern", "broken", "weekly", "blue", "shared", "late", "wooden", "local"]
_THINGS = [
    "invoice",
    "garden",
    "flight",
    "recipe",
    "server",
    "violin",
    "contract",
    "bicycle",
    "museum",
    "lesson",
    "tent",
]
_PLACES = ["Lisbon", "Osaka", "Quito", "Tartu", "Accra", "Perth", "Graz", "Pune", "Halifax", "Bergen", "Tunis", "Lyon"]


def _text(pick: random.Random) -> str:
    text = ""
    while len(text) < CHARACTERS:
        words = map(pick.choice, (_OPENINGS, ["the"], _KINDS, _THINGS, ["in", "from", "near"], _PLACES))
        text += f"{' '.join(words)}, number {pick.randrange(10_000)}. "
    return text[:CHARACTERS]


_pick = random.Random(1)
_TEXTS = [_text(_pick) for _ in range(10_007)]
# UUIDs, because langchain-postgres takes nothing else.
SESSION_IDS = [str(uuid.UUID(int=_pick.getrandbits(128))) for _ in range(SESSIONS)]


def text(number: int) -> str:
    return _TEXTS[number % len(_TEXTS)]


def question(number: int) -> str:
    pick = random.Random(number)
    return f"What did I say about the {pick.choice(_KINDS)} {pick.choice(_THINGS)} in {pick.choice(_PLACES)}, {number}?"


def turns(number: int, count: int) -> list[tuple[str, str]]:
    """The roles and texts of the `number`th append. User and assistant take turns in each session."""
    first = number // SESSIONS * count
    return [(ROLES[(first + n) % 2], text(number * count + n)) for n in range(count)]


def session(number: int) -> str:
    return SESSION_IDS[number % SESSIONS]


def owner(number: int) -> str:
    return f"owner-{number % SESSIONS}"


def write_history(path: Path, count: int, *, prefix: str = "imported", length: int = 100, owners: int = 1000) -> Path:
    """A JSON Lines file of sessions of `length` turns."""
    with path.open("wb") as file:
        for n in range(count):
            names = {"sessionId": f"{prefix}-{n // length}", "ownerId": f"{prefix}-owner-{n // length % owners}"}
            said = {"role": ROLES[n % 2], "content": text(n), "createdAt": "2026-01-01T00:00:00Z"}
            file.write(orjson.dumps(names | said, option=orjson.OPT_APPEND_NEWLINE))
    return path
