"""JSON values that hold a turn, a list of messages or a whole conversation."""

import re
from collections.abc import Iterator
from hashlib import blake2b

from turnlog.errors import Invalid
from turnlog.producers.importers import chatgpt, messages
from turnlog.producers.importers.messages import Record
from turnlog.producers.importers.names import plain
from turnlog.producers.importers.records import Records
from turnlog.producers.importers.source import Entry
from turnlog.producers.importers.spill import SpillingMap
from turnlog.wire import codec

_LISTS = frozenset(
    [
        "messages",
        "chatmessages",
        "conversations",
        "conversation",
        "sessions",
        "turns",
        "events",
        "history",
        "data",
        "items",
        "records",
        "rows",
    ]
)
_MAY_NAME_A_SESSION = re.compile(r"sess|conv|chat|thread|room|channel|ticket|(?<!message)(?<!msg)(?<=.)(id|ref|key)$")
_DEEPEST = 4


class Conversations:
    """`name` is the session of a file that is one conversation and does not name it."""

    def __init__(self, records: Records, name: str | None = None) -> None:
        self._records = records
        self._name = name
        self._copies: SpillingMap[int] = SpillingMap(int)

    def entries(self, value: object, number: int, shared: Record | None = None, depth: int = 0) -> Iterator[Entry]:
        if isinstance(value, list) and depth < _DEEPEST:
            yield from self._conversation({}, value, number, shared or {}, depth)
        elif not isinstance(value, dict):
            raise Invalid("Expected a JSON object: a turn, or a conversation with `messages`.")
        elif isinstance(value.get("mapping"), dict):
            yield from chatgpt.entries(value, number, self._records)
        elif depth < _DEEPEST and (name := self._list_in(value)):
            rest = {key: item for key, item in value.items() if key != name}
            yield from self._conversation(rest, value[name], number, shared or {}, depth)
        else:
            yield from self._records.entries(messages.flattened(value), number, shared)

    def names_no_session(self, value: object) -> bool:
        """Whether a value is a bare message, with no field that could be a session under another name."""
        if not isinstance(value, dict) or self._records.options.session_id or self._list_in(value):
            return False
        message = messages.flattened(value)
        columns = self._records.columns(tuple(message))
        if "session" in columns.fields or "owner" in columns.fields or "mapping" in message:
            return False
        return not any(_MAY_NAME_A_SESSION.search(plain(name)) for name in columns.other)

    def _list_in(self, value: Record) -> str | None:
        lists = [name for name, item in value.items() if isinstance(item, list) and plain(name) in _LISTS]
        if not lists or "role" in value:
            return None
        if len(lists) > 1:
            raise Invalid(f"Both {lists[0]!r} and {lists[1]!r} could hold the turns. Keep one of them.")
        return lists[0]

    def _conversation(
        self, about: Record, items: list[object], number: int, shared: Record, depth: int
    ) -> Iterator[Entry]:
        given = {field: about[name] for field, name in self._records.columns(tuple(about)).fields.items()}
        given.setdefault("session", about.get("id", about.get("uuid")))
        shared = shared | self._records.identifiers({f: given.get(f) for f in ("session", "owner", "namespace")})
        if given.get("time"):
            shared["createdAt"] = self._records.times.read(given["time"])
        if "sessionId" not in shared and items and self.names_no_session(items[0]):
            shared["sessionId"] = (depth == 0 and self._name) or self._name_by_content(items, shared)
        if about.get("system"):  # Anthropic keeps it beside the messages
            yield from self.entries({"role": "system", "content": about["system"]}, number, shared, depth + 1)
        for index, item in enumerate(items, 1):
            try:
                yield from self.entries(item, number, shared, depth + 1)
            except Invalid as error:
                raise Invalid(f"Item {index} of its list: {error.detail}") from None

    def _name_by_content(self, items: list[object], shared: Record) -> str:
        """A name that outlasts the file's own, its spelling, and lines added before or after."""
        probe = Conversations(Records(self._records.options, lambda: "dmy"))
        digest = blake2b(codec.dumps(shared.get("ownerId") or self._records.options.owner_id), digest_size=10)
        for entry in probe.entries({"messages": items, "id": "unnamed"}, 0):
            digest.update(codec.dumps([entry.turn.role, entry.turn.content]))
        name = f"chat-{digest.hexdigest()}"
        copy = self._copies[name] = (self._copies.get(name) or 0) + 1
        return name if copy == 1 else f"{name}-{copy}"
