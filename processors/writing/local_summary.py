"""A rolling summary without a language model: the sentences that say the most, under their date and speaker.

[2023-05-07]
user: We fly to Lisbon tomorrow (2023-05-08). The budget is 900 euros.
assistant: I booked the Hotel Avenida.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from turnlog.processors.writing.dates import pin_dates
from turnlog.processors.writing.languages import LANGUAGES
from turnlog.processors.writing.material import Said
from turnlog.processors.writing.selection import select
from turnlog.processors.writing.text import sentences, shortened, without_code, words

SUMMARY_CHARACTERS = 2400
SENTENCE_CHARACTERS = 320

_HEADING = re.compile(r"\[[1-8]\d{3}-\d\d-\d\d\]")
_LINE = re.compile(r"((?:user|assistant)(?: \([^()]*\))?: )?(.*)")
_MARKUP = re.compile(r"\*\*|^(?:#+|[-*•]) ")
_DECISION_WORDS = frozenset(word for language in LANGUAGES for word in language.decision_words)
_OLDEST_WEIGHT = 0.75


class _Sentence(NamedTuple):
    day: str
    label: str
    text: str


def summarize_locally(previous: str, turns: Sequence[Said], characters: int = SUMMARY_CHARACTERS) -> str:
    """`previous` and `turns` in at most `characters`. The sentences of both compete for the room."""
    pool = [*_parsed(previous), *_spoken(turns)]
    texts = [sentence.text for sentence in pool]
    chosen = select(
        texts,
        characters,
        weights=[_weight(s) * (_OLDEST_WEIGHT + (1 - _OLDEST_WEIGHT) * n / len(pool)) for n, s in enumerate(pool)],
        costs=[len(sentence.label) + len(sentence.text) + 1 for sentence in pool],
        ignore={word.lower() for label in {sentence.label for sentence in pool} for word in words(label)},
    )
    kept = [pool[index] for index in chosen] or pool[-1:]
    kept = [s._replace(text=pin_dates(s.text, date.fromisoformat(s.day))) if s.day else s for s in kept]
    # Headings and dates were not paid for: the sentences that matter least make room for them.
    while len(summary := _written(kept)) > characters and len(kept) > 1:
        room = sum(len(sentence.text) + 1 for sentence in kept) - (len(summary) - characters)
        fewer = select([sentence.text for sentence in kept], room, weights=[_weight(sentence) for sentence in kept])
        kept = [kept[index] for index in fewer] or kept[:1]
    return shortened(summary, characters) or "…"


def _spoken(turns: Sequence[Said]) -> Iterator[_Sentence]:
    for turn in turns:
        if turn.role in ("user", "assistant"):
            speaker = shortened(" ".join(words(turn.speaker or "")), 40)
            label = f"{turn.role} ({speaker}): " if speaker else f"{turn.role}: "
            day = turn.created_at.date().isoformat()
            for sentence in sentences(without_code(turn.text)):
                yield _Sentence(day, label, shortened(_MARKUP.sub("", sentence), SENTENCE_CHARACTERS))


def _parsed(summary: str) -> Iterator[_Sentence]:
    """A summary that a model wrote has no headings or labels, and is read all the same."""
    day = ""
    for line in summary.splitlines():
        if heading := _day_in(line):
            day = heading
        elif parts := _LINE.fullmatch(line):
            yield from (_Sentence(day, parts[1] or "", sentence) for sentence in sentences(parts[2]))


def _day_in(line: str) -> str | None:
    try:
        return date.fromisoformat(line[1:-1]).isoformat() if _HEADING.fullmatch(line) else None
    except ValueError:
        return None


def _weight(sentence: _Sentence) -> float:
    # An assistant's advice is long and full of names, and would crowd out what the user said.
    weight = 0.7 if sentence.label.startswith("assistant") else 1.0
    if sentence.text.endswith(("?", "？")):
        return weight * 0.5
    return weight if _DECISION_WORDS.isdisjoint(sentence.text.lower().split()) else weight * 1.5


def _written(kept: Sequence[_Sentence]) -> str:
    pieces, last = [], _Sentence("", "", "")
    for sentence in kept:
        if sentence.day != last.day:
            pieces.append(f"\n[{sentence.day}]")
        runs_on = sentence[:2] == last[:2] and last.text.endswith((".", "!", "?", "…"))
        pieces.append(f" {sentence.text}" if runs_on else f"\n{sentence.label}{sentence.text}")
        last = sentence
    return "".join(pieces).strip()
