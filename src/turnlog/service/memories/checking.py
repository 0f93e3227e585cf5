"""Checks what a memory is to hold against its store's types."""

from contextlib import suppress
from typing import Any

from turnlog import limits
from turnlog.errors import Invalid
from turnlog.events.commits.stores import BUILT_IN_TYPES, MemoryField
from turnlog.events.store import Store
from turnlog.models.llm_replies import Unusable
from turnlog.processors.writing.attributes import filled
from turnlog.wire import codec


def checked_type(store: Store, name: str | None) -> str:
    """The type's name, as the store spells it."""
    known = [*BUILT_IN_TYPES, *(kind.name for kind in store.settings.memory_types)]
    for option in known:
        if option.lower() == (name or "semantic").lower():
            return option
    raise Invalid(f"`memoryType` {name!r} is not registered. This store has {', '.join(known)}.")


def checked_attributes(store: Store, memory_type: str, attributes: dict[str, Any] | None) -> dict[str, Any] | None:
    """A custom type takes its declared fields, and a built-in one any. Null stands for no value."""
    attributes = {name: value for name, value in (attributes or {}).items() if value is not None}
    if not attributes:
        return None
    raw = codec.dumps(attributes)
    if len(raw) > limits.METADATA_BYTES:
        raise Invalid(f"`attributes` is larger than {limits.METADATA_BYTES} bytes.")
    codec.check_nesting(raw, "attributes")
    kind = next((kind for kind in store.settings.memory_types if kind.name == memory_type), None)
    if kind is None:
        return attributes
    fields = {field.name: field for field in kind.fields}
    if unknown := [name for name in attributes if name not in fields]:
        raise Invalid(
            f"`attributes.{unknown[0][:64]}` is not a field of {memory_type!r}, which has: {', '.join(fields)}."
        )
    return {name: _typed(fields[name], value) for name, value in attributes.items()}


def check_one_place(namespace_id: str | None, label: str | None) -> None:
    if namespace_id and label:
        raise Invalid("Give `namespaceId` or the label `namespace`, not both.")


def _typed(field: MemoryField, value: object) -> object:
    with suppress(Unusable):
        typed = filled([field], {field.name: value})[field.name]
        # A model's "5" may pass for a number; a caller's may not.
        if typed == value and isinstance(typed, bool) == isinstance(value, bool):
            return typed
    raise Invalid(f"`attributes.{field.name}` must be {field.type}.")
