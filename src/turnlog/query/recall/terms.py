"""Splits text in any script into the terms that keyword search compares."""

import functools
import re
import unicodedata

import regex
import Stemmer

from turnlog.query.recall import vocabulary

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}\p{{Variation_Selector}}]]"
# A run without spaces, or a word with whatever is joined to it, as in QX-48213-B or ann@example.org, or an emoji.
_WORD = regex.compile(rf"[{_UNSPACED}]+|{_LETTER}+(?:[-_./:@]{_LETTER}+)*|\p{{Emoji_Presentation}}", regex.VERSION1)
# The same for ASCII text, several times faster.
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:[-_./:@][a-z0-9]+)*")
_IS_UNSPACED = regex.compile(f"[{_UNSPACED}]").match
_IS_SYLLABLE = regex.compile(r"[\p{Han}\p{Hangul}]").match
_JOINT = regex.compile(r"[-_./:@]")
_ACCENT = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
_SENTENCE_END = re.compile(r"(?<=[.!?؟])\s+|(?<=[。！？\n])")
_QUESTION_MARKS = ("?", "？", "؟")
_PARTICLE = regex.compile(vocabulary.PARTICLES)

_STEMMERS = {"CYRILLIC": "russian", "GREEK": "greek", "ARABIC": "arabic", "DEVANAGARI": "hindi", "TAMIL": "tamil"}
_LONGEST_CACHED = 32


def sentences(text: str) -> list[tuple[str, bool]]:
    """Each with whether it is a question. A text without one is not split."""
    if not any(mark in text for mark in _QUESTION_MARKS):
        return [(text, False)]
    return [(piece, piece.rstrip().endswith(_QUESTION_MARKS)) for piece in _SENTENCE_END.split(text) if piece.strip()]


def words(text: str) -> list[str]:
    """In lower case. A run of a script without spaces is one word."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    found: list[str] = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return found


def terms(text: str) -> list[str]:
    """In the order of the text, with repeats."""
    return [term for word in words(text) for term in terms_of(word)]


def terms_of(word: str) -> tuple[str, ...]:
    return _cached_terms_of(word) if len(word) <= _LONGEST_CACHED else _terms_of(word)


def topic_words(query: str) -> list[str]:
    """The words that say what a query is about, in order."""
    found = words(query)
    plain = [without_accents(word) for word in found]
    stop = max(vocabulary.STOP_WORDS, *vocabulary.FOREIGN_STOP_WORDS, key=lambda of: sum(map(of.__contains__, plain)))
    kept = [
        word
        for word, bare in zip(found, plain, strict=True)
        if terms_of(word) and (bare not in stop or len(found) == 1)
    ]
    if all(without_accents(word) in vocabulary.PLEASANTRIES for word in kept):
        return []
    # A short run is more likely a word to look up than a sentence.
    return [
        piece
        for word in kept
        for piece in (_PARTICLE.split(word) if len(word) > 2 and not word.isascii() else [word])
        if piece
    ]


def is_code(term: str) -> bool:
    """An order number or the like: too particular to match by chance, and meaningless to an embedding model."""
    return len(term) > 4 and not term.isalpha()


def without_accents(word: str) -> str:
    return word if word.isascii() else unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word)))


def _terms_of(word: str) -> tuple[str, ...]:
    if _IS_UNSPACED(word):
        pairs = [word[start : start + 2] for start in range(len(word) - 1)]
        return (*pairs, *(character for character in word if not pairs or _IS_SYLLABLE(character)))
    parts = _JOINT.split(word)
    stems = [_stem(part) for part in parts if part not in vocabulary.STOP_WORDS]
    # The whole of a code is a term too, so that it outranks another code made of the same parts.
    is_compound = len(parts) > 1 and not word.replace("-", "").isalpha()
    return (*stems, "".join(parts)) if is_compound else tuple(stems)


_cached_terms_of = functools.lru_cache(maxsize=2**15)(_terms_of)
forget_words = _cached_terms_of.cache_clear


def _stem(word: str) -> str:
    if any(map(str.isdigit, word)) or len(word) > _LONGEST_CACHED:
        return word
    language = _STEMMERS.get(unicodedata.name(word[0], "").partition(" ")[0])
    # A stemmer must not be shared between threads, and is cheap to make without its own cache.
    stemmer = Stemmer.Stemmer(language or "english", 0)
    if language:
        return without_accents(stemmer.stemWord(word))
    return str(stemmer.stemWord(vocabulary.BASE_FORMS.get(word) or without_accents(word)))
