"""What the local writers know of each language. In any other, there are summaries but no facts."""

from turnlog.processors.writing.languages.english import ENGLISH
from turnlog.processors.writing.languages.spanish import SPANISH

LANGUAGES = (ENGLISH, SPANISH)
EMPTY_WORDS = frozenset().union(*(language.empty_words for language in LANGUAGES))
