"""What the local writers know of each language. In any other, there are summaries but no facts."""

from turnlog.processors.writing.languages.english import ENGLISH
from turnlog.processors.writing.languages.small_talk import EMPTY_WORDS
from turnlog.processors.writing.languages.spanish import SPANISH

__all__ = ["EMPTY_WORDS", "LANGUAGES"]

LANGUAGES = (ENGLISH, SPANISH)
