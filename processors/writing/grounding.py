"""Checks a model's fact against the turns that it cites.

The checks are lexical. They catch invented names and numbers, statements that only the assistant made, a relative's
trait given to the user and a dropped negation. They cannot catch a wrong inference made of the user's own words.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import Stemmer

from turnlog.processors.writing.dates import NUMBER_WORDS
from turnlog.processors.writing.languages import EMPTY_WORDS, LANGUAGES
from turnlog.processors.writing.text import sentences, word_set, words

SUPPORTED_SHARE = 0.6

_DATE = re.compile(r"\b\d{4}-\d\d(?:-(\d\d))?\b")
_CLAUSE_END = re.compile(r"[,;:] | (?:and|but|y|pero) ")
# With the cut to five letters, this does for Spanish and its relatives what the stemmer does for English.
_ENDING = re.compile(r"(?<=\w{3})[aeiouy]*s?$")
_english_stem = Stemmer.Stemmer("english").stemWord
_SPEAKER = re.compile(r"\b(?:i|we|me|yo|soy|somos|tengo)\b", re.IGNORECASE)
# What a model adds when it restates a turn.
_FRAMING = word_set(
    "user user's usuario usuaria named called name likes loves enjoys prefers currently longer left quit stopped "
    "llama llamada llamado "
    "january february march april may june july august september october november december enero febrero marzo abril "
    "mayo junio julio agosto septiembre octubre noviembre diciembre"
)


def is_supported(fact: str, cited: Sequence[str], context: Sequence[str] = ()) -> bool:
    """`cited` is what the user said, dates pinned. `context` may lend a name or a subject, but not the whole fact."""
    source = " ".join(cited)
    if not all(_is_dated_by(date, source) for date in _DATE.finditer(fact)):
        return False
    fact = _DATE.sub(" ", fact)
    claimed, own = _stems(fact), _stems(source)
    known = own | _stems(" ".join(context))
    exact = _stems(" ".join(word for word in words(fact) if _is_name_or_number(word)))
    if not claimed & own or not exact <= known or len(claimed & known) < SUPPORTED_SHARE * len(claimed):
        return False
    return any(_agrees(fact, clause) for clause in _closest_clauses(claimed, cited))


def is_about_a_relative(statement: str) -> bool:
    """Whether a relative or a pet is named before the speaker is."""
    speaker = _SPEAKER.search(statement)
    opening = statement[: speaker.start()] if speaker else " ".join(statement.split()[:4])
    return any(language.relatives.search(opening) for language in LANGUAGES) and not re.search(
        r"\b(?:with|con)\b", opening
    )


def _is_name_or_number(word: str) -> bool:
    opens_a_statement = any(word.lower() in language.speaker_words for language in LANGUAGES)
    return word[0].isdigit() or (word[0].isupper() and not opens_a_statement)


def _is_dated_by(date: re.Match[str], source: str) -> bool:
    """Where no date was pinned, the model's own reckoning is all there is."""
    day_was_said = date[1] is not None and re.search(rf"(?<![\d-])0?{int(date[1])}(?![\d-])", source) is not None
    return date[0] in source or day_was_said or not _DATE.search(source)


def _closest_clauses(claimed: set[str], cited: Iterable[str]) -> list[str]:
    clauses = [clause for text in cited for sentence in sentences(text) for clause in _CLAUSE_END.split(sentence)]
    shared = [len(claimed & _stems(clause)) for clause in clauses]
    most = max(shared)
    return [clause for clause, count in zip(clauses, shared, strict=True) if count == most]


def _agrees(fact: str, clause: str) -> bool:
    names_someone = any(language.relatives.search(fact) for language in LANGUAGES) or not {
        word for word in words(clause)[1:] if word[0].isupper()
    }.isdisjoint(words(fact)[:1])
    if is_about_a_relative(clause) and not names_someone:
        return False
    return _is_negated(fact) or not _is_negated(clause)


def _is_negated(text: str) -> bool:
    return any(language.negation.search(text) for language in LANGUAGES)


def _stems(text: str) -> set[str]:
    lower = (word.lower() for word in words(text))
    return {_stem(word) for word in lower if not _is_empty(word)}


def _is_empty(word: str) -> bool:
    """In any of its forms: a model writes "keeps" for "I keep"."""
    return any(form in EMPTY_WORDS or form in _FRAMING for form in (word, _english_stem(word)))


def _stem(word: str) -> str:
    if number := re.match(r"[0-9]+", str(NUMBER_WORDS.get(word, word))):
        return number[0].lstrip("0")
    bare = "".join(c for c in unicodedata.normalize("NFKD", word.partition("'")[0]) if not "\u0300" <= c <= "\u036f")
    return _ENDING.sub("", _english_stem(bare))[:5]
