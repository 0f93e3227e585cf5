"""A briefing without a language model: the memories that say the most, word for word.

[2023-05-07]
- I live in Oslo.
- I am allergic to peanuts.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import Stemmer

from turnlog.events.commits.stores import MemoryField
from turnlog.models.llm_replies import Unusable
from turnlog.processors.writing.attributes import filled
from turnlog.processors.writing.briefing_material import Note, Written
from turnlog.processors.writing.languages import EMPTY_WORDS
from turnlog.processors.writing.local_summary import SUMMARY_CHARACTERS
from turnlog.processors.writing.selection import select
from turnlog.processors.writing.text import word_set, words
from turnlog.wire.views import Output

_HEADING_CHARACTERS = len("[2023-05-07]\n")
_NAME_BREAK = re.compile(r"[_-]|(?<=[a-z])(?=[A-Z])")
_LIST_ITEMS = 50
_FIELD_CHARACTERS = 1200
# A field with one of these in its name is about all memories.
_EVERYTHING = word_set("summary overview briefing digest profile facts memories notes")
# In a field's description, these say nothing of which memories belong in it.
_ABOUT_THE_FIELD = word_set("user users user's owner owner's person customer list known")


def brief_locally(notes: Sequence[Note], output: Output) -> Written:
    if output.schema:
        return _structured(notes, output.schema.memory_fields())
    notes = [note for note in notes if note.text]
    kept = _fitting(notes, SUMMARY_CHARACTERS)
    days = groupby(kept, lambda note: note.source.said_at.date())
    text = "\n".join(f"[{day}]" + "".join(f"\n- {_line(note)}" for note in alike) for day, alike in days)
    return Written(text, len(kept) < len(notes))


def _line(note: Note) -> str:
    return f"{note.owner}: {note.text}" if note.owner else note.text


def _fitting(notes: Sequence[Note], characters: int) -> Sequence[Note]:
    """Each pays for a heading, as it may be its day's only one. Newer notes count for more."""
    costs = [len(_line(note)) + len("- \n") + _HEADING_CHARACTERS for note in notes]
    if sum(costs) <= characters:
        return notes
    weights = [1 + n / len(notes) for n in range(len(notes))]
    chosen = select([note.text for note in notes], characters, weights=weights, costs=costs)
    return [notes[n] for n in chosen] or notes[-1:]


def _structured(notes: Sequence[Note], fields: Sequence[MemoryField]) -> Written:
    """A field takes the attribute of its name. One for text, failing that, takes the memories that share its words."""
    stemmer = Stemmer.Stemmer("english")

    def stems(text: str) -> set[str]:
        said = {word.lower() for word in words(text)} - EMPTY_WORDS - _ABOUT_THE_FIELD
        return set(stemmer.stemWords(list(said)))

    about = [(note, stems(" ".join([note.text, note.source.memory_type, *note.source.topics]))) for note in notes]
    data: dict[str, Any] = {}
    shortened = False
    for field in fields:
        data[field.name] = _from_attributes(notes, field)
        if data[field.name] is None and field.type in ("str", "list[str]"):
            name = _NAME_BREAK.sub(" ", field.name).lower()
            wanted, everything = stems(f"{name} {field.description}"), not _EVERYTHING.isdisjoint(name.split())
            found = [note for note, said in about if note.text and (everything or said & wanted)]
            lines = [_line(note) for note in _fitting(found, _FIELD_CHARACTERS)]
            data[field.name] = (" ".join(lines) if field.type == "str" else lines) or None
            shortened |= len(lines) < len(found)
    return Written(data, shortened)


def _from_attributes(notes: Sequence[Note], field: MemoryField) -> Any:
    """The newest value of the field's type. Lists of text are merged."""
    values = _attribute_values(notes, field)
    if field.type == "list[str]":
        return list(dict.fromkeys(item for value in values for item in value))[:_LIST_ITEMS] or None
    return next(values, None)


def _attribute_values(notes: Sequence[Note], field: MemoryField) -> Iterator[Any]:
    for note in reversed(notes):
        value = note.attributes.get(field.name)
        try:
            as_field = [value] if field.type == "list[str]" and isinstance(value, str) else value
            yield from filled([field], {field.name: as_field}).values()
        except Unusable:
            continue
