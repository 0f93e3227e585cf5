"""A framework's message as one turn: readable to Turnlog, and given back exactly.

The content is the turn's content. All other fields go in its metadata, under the framework's name.
"""

import hashlib
from typing import Any

from turnlog import limits
from turnlog.wire import codec
from turnlog.wire.turns import Part, Turn, TurnEvent

# The `toolCallId` of an item that is neither speech nor a function call. As the result of no call, it is in no context.
NO_CALL = "turnlog:none"

_SEALED = "sealed"
_TEXT_PARTS = ("text", "input_text", "output_text")
_MEDIA_PARTS = ("image", "image_url", "input_image", "file", "input_file", "document", "input_audio", "refusal")


def pack(framework: str, role: str, message: dict[str, Any], content_field: str | None, **turn_fields: Any) -> Turn:
    fields = dict(message)
    note: dict[str, Any] = {}
    parts: list[Part] = []
    match content_field and fields.get(content_field):
        case str(text) if content_field:
            note["text"], parts = content_field, [{"text": text}]
        case [_, *_] as given:
            note["parts"], parts = content_field, [part if _is_readable(part) else _seal(part) for part in given]
    if content_field and parts:
        del fields[content_field]
    metadata = {framework: note | {"fields": fields}}
    if len(codec.dumps(metadata)) > limits.METADATA_BYTES:  # content has far more room
        metadata, parts = {framework: note}, [*parts, _seal(fields)]
    return Turn(role, parts, metadata=metadata, **turn_fields)


def unpack(framework: str, turn: TurnEvent) -> dict[str, Any] | None:
    """None for a turn that something else wrote."""
    note = turn.metadata.get(framework) if isinstance(turn.metadata, dict) else None
    if not isinstance(note, dict):
        return None
    parts = list(turn.content)
    if "fields" not in note and "value" not in parts[-1]:
        return None
    message: dict[str, Any] = dict(note["fields"] if "fields" in note else parts.pop()["value"])
    if "text" in note:
        message[note["text"]] = parts[0]["text"]
    elif "parts" in note:
        # Turnlog stores a lone text part without its type.
        message[note["parts"]] = [p["value"] if p.get("type") == _SEALED else {"type": "text"} | p for p in parts]
    return message


def as_id(name: object) -> str:
    """The name if it is a valid ID, and else its hash. Some providers' call IDs run to kilobytes."""
    if isinstance(name, str) and 0 < len(name) <= limits.ID_CHARACTERS and name.isprintable() and "\ufffd" not in name:
        return name
    return hashlib.blake2b(ascii(name).encode(), digest_size=16).hexdigest()


def image_urls(turn: TurnEvent) -> list[str]:
    """Of a turn in either of OpenAI's forms."""
    images = (part.get("image_url") for part in turn.content)
    return [url for image in images if isinstance(url := image.get("url") if isinstance(image, dict) else image, str)]


def _is_readable(part: object) -> bool:
    if not isinstance(part, dict):
        return False
    return isinstance(part.get("text"), str) if part.get("type") in _TEXT_PARTS else part.get("type") in _MEDIA_PARTS


def _seal(value: object) -> Part:
    """Contexts, summaries and recall see only `text`."""
    return {"type": _SEALED, "text": value if isinstance(value, str) else "", "value": value}
