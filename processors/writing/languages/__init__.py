"""What the local writers know of each language. In any other, there are summaries but no facts."""

from turnlog.processors.writing.languages.english import ENGLISH
from turnlog.processors.writing.languages.small_talk import EMPTY_WORDS
from turnlog.processors.writing.languages.spanish import SPANISH
from turnlog.processors.writing.text import words

__all__ = ["EMPTY_WORDS", "LANGUAGES", "says_something"]

LANGUAGES = (ENGLISH, SPANISH)


def says_something(text: str) -> bool:
    return any(word.lower() not in EMPTY_WORDS for word in words(text))
