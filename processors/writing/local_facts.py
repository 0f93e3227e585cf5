"""Facts without a language model: the clauses in which users state something lasting about themselves.

A fact is the user's own words, so it is in their language and cannot be made up. The rules favour precision:
whatever they pass over is still recalled as an excerpt.
"""

import re
from collections.abc import Iterable, Iterator

from turnlog.processors.writing.dates import pin_dates
from turnlog.processors.writing.languages import LANGUAGES, says_something
from turnlog.processors.writing.languages.language import Language
from turnlog.processors.writing.material import Fact, Said
from turnlog.processors.writing.text import normalized, sentences, without_code

FACT_CHARACTERS = 300
# What a longer turn holds beyond this is pasted, not said.
TURN_CHARACTERS = 8000

_QUOTATION = re.compile(r'^>.*|"[^"\n]*"|“[^“”]*”|«[^«»]*»', re.MULTILINE)
_LOWER_WORD = re.compile(r"[\w']+")
_TRAILING = " ,;:.!…-–—"


def extract_locally(turns: Iterable[Said]) -> list[Fact]:
    return [fact for turn in turns if turn.role == "user" for fact in _facts_in(turn)]


def _facts_in(turn: Said) -> list[Fact]:
    text = turn.text[:TURN_CHARACTERS].replace("’", "'")
    if not _languages_of(text):
        return []
    said = sentences(_QUOTATION.sub(_unless_a_title, without_code(text)))
    if len(turn.text) > TURN_CHARACTERS:
        said = said[:-1]
    # Few turns state a fact, so only those are searched for pretence.
    if (facts := _stated(said, turn)) and (own := list(_before_pretence(said))) != said:
        return _stated(own, turn)
    return facts


def _stated(said: list[str], turn: Said) -> list[Fact]:
    facts: list[Fact] = []
    for sentence in said:
        for language in _languages_of(sentence):
            candidates = (_fact(when, clause, language, turn) for when, clause in _clauses(sentence, language))
            if found := list(filter(None, candidates)):
                facts += found
                break
    return facts


def _before_pretence(said: list[str]) -> Iterator[str]:
    for sentence in said:
        if starts := [found.start() for language in LANGUAGES if (found := language.pretence.search(sentence))]:
            yield sentence[: min(starts)]
            return
        yield sentence


def _languages_of(text: str) -> list[Language]:
    present = _LOWER_WORD.findall(text.lower())
    return [language for language in LANGUAGES if not language.speaker_words.isdisjoint(present)]


def _unless_a_title(quotation: re.Match[str]) -> str:
    quoted = quotation[0]
    return quoted if len(quoted) < 50 and not quoted.startswith(">") and not _languages_of(quoted) else "\n"


def _clauses(sentence: str, language: Language) -> Iterator[tuple[str, str]]:
    """The clauses that the speaker asserts, each with the words before it that say when."""
    pieces, start, subject = [], 0, ""
    for boundary in language.boundary.finditer(sentence):
        pieces.append(subject + sentence[start : boundary.start()])
        start = boundary.end()
        elided = (
            boundary.lastgroup == "subjectless"
            and language.subject.lower() in f"{sentence[:start]} ".lower().replace("'", " ")
        )
        subject = language.subject if elided else ""
    pieces.append(subject + sentence[start:])
    if sentence.endswith("?"):
        pieces.pop()

    when = ""
    for piece in pieces:
        if language.condition.search(piece) or language.request.match(piece):
            return
        if preamble := language.preamble.match(piece + " "):
            piece = piece[preamble.end() :]
        if time := language.time.match(piece):
            when, piece = time[0].rstrip(", ") + " ", piece[time.end() :]
        if piece:
            yield when, piece.rstrip(_TRAILING)
            when = ""


def _fact(when: str, clause: str, language: Language, turn: Said) -> Fact | None:
    statement = when + clause
    if len(statement) > FACT_CHARACTERS or language not in _languages_of(statement):
        return None
    for rule in language.rules:
        # A rule may ask for a time anywhere in the clause, so one that stood before it is tried after it.
        found = rule.opening.match(clause) or (rule.opening.match(f"{clause}, {when}") if when else None)
        if found and (rule.beside is None or rule.beside.search(turn.text, 0, TURN_CHARACTERS)):
            break
    else:
        return None
    if language.fleeting.search(clause) or not says_something(found.groupdict().get("thing") or clause):
        return None

    slot, parts = rule.slot, found.groupdict()
    if thing := parts.get("thing"):
        slot = f"{slot}:{language.things.get(normalized(thing), normalized(thing))}"
    elif language.additional.search(statement):
        slot = None
    text = pin_dates(statement[0].upper() + statement[1:], turn.created_at.date()) + "."
    return Fact(text, [turn], turn.seq, turn.seq, slot, parts.get("ends") if slot else None)
