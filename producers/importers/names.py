"""What people call a turn's fields and roles."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from turnlog.errors import Invalid

# For each field, groups of spellings: any in an earlier group wins, and two in one group are ambiguous.
_SPELLINGS = {
    "session": (
        "sessionid",
        "session conversationid conversation threadid thread chatid convid convoid dialogid dialogueid memoryid",
    ),
    "role": ("role", "messagerole authorrole senderrole sendertype speaker sender author from", "messagetype type"),
    "content": ("content", "text message body msg utterance messagetext messagecontent", "value parts"),
    "owner": ("ownerid", "owner userid customerid", "user username"),
    "actor": ("actorid", "actor"),
    "time": (
        "createdat",
        "timestamp ts datetime created createtime createdtime creationtime createddate createdon sentat time",
        "date",
    ),
    "metadata": ("metadata",),
    "namespace": ("namespaceid",),
    "label": ("namespace",),
    "key": ("idempotencykey",),
    "toolcalls": ("toolcalls",),
    "toolcallid": ("toolcallid",),
    "eventid": ("eventid",),
    "recordedat": ("recordedat",),
}
FIELDS = tuple(_SPELLINGS)

# A row may hold a whole exchange instead of a role and a content.
_EXCHANGES = (
    ("prompt", "response"),
    ("prompt", "completion"),
    ("question", "answer"),
    ("user", "assistant"),
    ("human", "ai"),
    ("usermessage", "assistantmessage"),
)

ROLES = {
    spelling: role
    for role, spellings in {
        "user": "user human customer client visitor prompter enduser",
        "assistant": "assistant ai bot chatbot model gpt chatgpt agent llm",
        "system": "system developer",
        "tool": "tool function toolresult",
    }.items()
    for spelling in spellings.split()
}
_NOISE = re.compile(r"[\W_]+")
_ZONE = re.compile(r"(?<=.)(utc|gmt)$")


def plain(name: str) -> str:
    """`Session ID`, `session_id` and `sessionId` are one name."""
    return _NOISE.sub("", unicodedata.normalize("NFKC", name)).casefold()


def role_of(spelling: object, own: Mapping[str, str]) -> str:
    """`own` holds the user's spellings, in their plain form."""
    if spelling is None:
        raise Invalid("`role` is missing.")
    name = plain(str(spelling))
    role = own.get(name) or ROLES.get(name.removesuffix("chunk").removesuffix("message"))
    if role is None:
        shown = str(spelling)[:32]
        raise Invalid(
            f"The role {shown!r} is not user, assistant, system or tool. Say which it is, as in --role '{shown}=user'."
        )
    return role


@dataclass(frozen=True)
class Columns:
    """Which of a record's names holds which field. The `other` names are kept as metadata."""

    fields: dict[str, str]
    other: list[str]
    exchange: tuple[str, str] | None
    # The column of dates, where the column of times holds only the time of day.
    day: str | None

    @classmethod
    def of(cls, names: Sequence[str], chosen: Mapping[str, str]) -> "Columns":
        free = {name: _ZONE.sub("", plain(name)) for name in names}
        fields = {field: name for field, column in chosen.items() for name in names if plain(name) == plain(column)}
        free = {name: spelling for name, spelling in free.items() if name not in fields.values()}
        named = {spelling: name for name, spelling in free.items()}
        exchange = None
        if "content" not in fields and "content" not in named and "role" not in named:
            exchange = next(((named[q], named[a]) for q, a in _EXCHANGES if q in named and a in named), None)
        for name in exchange or ():
            del free[name]
        for field, groups in _SPELLINGS.items():
            if field not in fields and not (exchange and field in ("role", "content")):
                fields |= _best(field, groups, free)
        day = named.get("date") if plain(fields.get("time", "")).startswith("time") else None
        return cls(fields, [name for name in free if name not in fields.values()], exchange, day)


def looks_like_header(cells: Sequence[str], chosen: Mapping[str, str]) -> bool:
    """Whether a row names at least two fields, as no title does."""
    spellings = {plain(cell) for cell in cells}
    known = {plain(column) for column in chosen.values()}
    known.update(" ".join(group for groups in _SPELLINGS.values() for group in groups).split())
    return len(spellings & known) >= 2 or any(spellings.issuperset(pair) for pair in _EXCHANGES)


def _best(field: str, groups: Sequence[str], free: Mapping[str, str]) -> dict[str, str]:
    for group in groups:
        found = [name for name, spelling in free.items() if spelling in group.split()]
        if len(found) > 1:
            raise Invalid(
                f"Both {found[0]!r} and {found[1]!r} could hold the {field}. "
                f"Choose one, as in --column '{field}={found[0]}'."
            )
        if found:
            return {field: found[0]}
    return {}
