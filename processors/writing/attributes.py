"""Typed fields that a model fills in: their JSON schema, and the check of its answer."""

import math
from collections.abc import Sequence
from typing import Any

import msgspec

from turnlog.events.commits.stores import MemoryField
from turnlog.models.llm_replies import Unusable

_TYPES: dict[str, Any] = {
    "str": str,
    "int": int,
    "float": float,
    "bool": bool,
    "list[str]": list[str],
    "list[float]": list[float],
    "object": dict[str, Any],
}


def schema_of(fields: Sequence[MemoryField]) -> dict[str, Any]:
    """Every field may be null, so that the model need not invent a value."""
    properties = {f.name: msgspec.json.schema(_TYPES[f.type] | None) | {"description": f.description} for f in fields}
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def filled(fields: Sequence[MemoryField], answer: dict[str, Any]) -> dict[str, Any]:
    """The declared fields that `answer` gives a value, each of its declared type."""
    values = {}
    for field in fields:
        if (value := answer.get(field.name)) is not None:
            try:
                values[field.name] = msgspec.convert(value, _TYPES[field.type], strict=False)
            except msgspec.ValidationError:
                raise Unusable(f"gives `{field.name}` a value that is not {field.type}") from None
    if not _is_finite(values):
        raise Unusable("holds a number that JSON cannot")
    return values


def _is_finite(value: object) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_finite, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, float) or math.isfinite(value)
