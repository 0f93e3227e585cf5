"""Derives the older dialect's types from the operations' own, so that a field is declared only once."""

import functools
import operator
from collections.abc import Callable, Sequence
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

import msgspec
from msgspec import NODEFAULT, UNSET, Struct
from msgspec.structs import FieldInfo

from turnlog.api.dialect.spellings import FIELDS, PAGING, WORDS, Spelling
from turnlog.wire.base import Reply, Request


def _unchanged(value: Any) -> Any:
    return value


class Translation(NamedTuple):
    """`kind` is the older dialect's type. `read` turns a value of it into ours, and `write` one of ours into it."""

    kind: Any
    read: Callable[[Any], Any] = _unchanged
    write: Callable[[Any], Any] = _unchanged


@functools.cache
def translation(kind: Any) -> Translation:
    origin, arguments = get_origin(kind), get_args(kind)
    if isinstance(kind, type) and issubclass(kind, Struct):
        return _struct(kind)
    if origin is Literal and WORDS.keys() & arguments:
        older = {word: WORDS.get(word, word) for word in arguments}
        ours = {theirs: word for word, theirs in older.items()}
        return Translation(Literal[tuple(ours)], ours.__getitem__, older.__getitem__)
    inner = next((found for part in arguments if (found := translation(part)).kind != part), None)
    if inner is None:
        return Translation(kind)
    kinds = tuple(translation(part).kind for part in arguments)
    if origin is Annotated:
        return inner._replace(kind=Annotated[kinds])
    if origin in (Union, UnionType):
        return _around(functools.reduce(operator.or_, kinds), inner, _if_given)
    if origin in (list, Sequence):
        return _around(origin[kinds], inner, lambda convert, items: list(map(convert, items)))
    if origin is dict and inner.kind == kinds[0]:
        return _around(origin[kinds], inner, lambda convert, pairs: {convert(key): pairs[key] for key in pairs})
    raise TypeError(f"The older dialect has no translation of {kind}.")


def renamed(kind: type[Struct]) -> dict[str, str]:
    """The older names of a struct's own fields, by ours."""
    pairs = ((field.encode_name, _spelling(kind, field)) for field in msgspec.structs.fields(kind))
    return {name: spelling.name for name, spelling in pairs if spelling and spelling.name}


def _around(kind: Any, inner: Translation, apply: Callable[[Callable[[Any], Any], Any], Any]) -> Translation:
    return Translation(kind, functools.partial(apply, inner.read), functools.partial(apply, inner.write))


def _if_given(convert: Callable[[Any], Any], value: Any) -> Any:
    return value if value is None or value is UNSET else convert(value)


def _spelling(kind: type[Struct], field: FieldInfo) -> Spelling | None:
    keys = ((base, field.name) for base in kind.__mro__)
    return next((FIELDS[key] for key in keys if key in FIELDS), PAGING.get(field.name, Spelling()))


def _struct(kind: type[Struct]) -> Translation:
    parts: dict[str, Translation] = {}
    declared, differs = [], False
    for field in msgspec.structs.fields(kind):
        spelling = _spelling(kind, field)
        differs |= spelling != Spelling() or translation(field.type).kind != field.type
        if spelling is None:
            continue
        part = parts[field.name] = (
            Translation(spelling.kind, spelling.convert, spelling.convert)
            if spelling.convert
            else translation(field.type)
        )
        name = spelling.name or field.encode_name
        if field.default_factory is not NODEFAULT:
            declaration = msgspec.field(name=name, default_factory=field.default_factory)
        elif field.required or spelling.required:
            declaration = msgspec.field(name=name)
        else:
            declaration = msgspec.field(name=name, default=part.write(field.default))
        declared.append((field.name, part.kind, declaration))
    if not differs:
        return Translation(kind)
    base = Request if issubclass(kind, Request) else Reply
    older = msgspec.defstruct(f"V1{kind.__name__}", declared, bases=(base,), kw_only=True)
    return Translation(
        older,
        lambda value: kind(**{name: part.read(getattr(value, name)) for name, part in parts.items()}),
        lambda value: older(**{name: part.write(getattr(value, name)) for name, part in parts.items()}),
    )
