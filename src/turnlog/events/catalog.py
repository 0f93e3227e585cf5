"""Reads a commit of any known type, and tells junk from the work of a newer release."""

import functools
from datetime import UTC

import msgspec

from turnlog.discovery import modules_in
from turnlog.events.event import VERSION, YEARS, Commit, Key, Time

_BACKSLASH = ord("\\")


class Malformed(Exception):
    """Not an event. The message gives the cause and none of the record's text."""


class Unsupported(Exception):
    """An event that this release cannot fold, and so must not pass over."""


class _Envelope(msgspec.Struct, rename="camel"):
    """What every commit of every version has."""

    type: str
    version: int
    id: Key
    stream: Key
    recorded_at: Time


def decode_commit(raw: bytes) -> Commit:
    if holds_nul(raw):
        raise Malformed("the commit holds a NUL")
    try:
        envelope = _envelopes.decode(raw)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Malformed("the record is not a commit") from None
    decoder = _decoders().get(envelope.type)
    if decoder is None or envelope.version != VERSION:
        raise Unsupported(f"event type {envelope.type[:64]!r} version {envelope.version} needs a newer Turnlog")
    try:
        commit = decoder.decode(raw)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise Malformed(f"the commit is not a valid {envelope.type}") from None
    for moment in commit.times():
        if moment and (moment.tzinfo is not UTC or moment.year not in YEARS):
            raise Malformed("a time in the commit is out of range, or not in UTC")
    return commit


def holds_nul(raw: bytes) -> bool:
    """Postgres cannot store one. Turnlog writes none, but another producer might."""
    return _BACKSLASH in raw and rb"\u0000" in raw.replace(rb"\\", b"")


_envelopes = msgspec.json.Decoder(_Envelope)


@functools.cache
def _decoders() -> dict[object, msgspec.json.Decoder[Commit]]:
    modules_in("turnlog.events.commits")
    return {kind.__struct_config__.tag: msgspec.json.Decoder(kind) for kind in _descendants(Commit)}


def _descendants(parent: type[Commit]) -> list[type[Commit]]:
    return [kind for child in parent.__subclasses__() for kind in _descendants(child) or [child]]
