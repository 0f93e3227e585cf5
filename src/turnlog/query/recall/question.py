"""Reads a query: what it is about, and whom and when."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from turnlog.query.recall.entries import ASSISTANT, USER
from turnlog.query.recall.layout import Layout
from turnlog.query.recall.periods import Period, find_period
from turnlog.query.recall.terms import is_code, terms_of, topic_words, words
from turnlog.query.recall.vocabulary import ASKING_WORDS, STOP_WORDS

# Of a longer query, the two ends are read: a request stands before or after what was pasted.
QUERY_CHARACTERS = 1000
_TERMS = 48
_LOOKUP_WORDS = 3
# Things are told some time after they happen.
DAYS_TO_TELL = 30

_ASKS_WHEN = re.compile(
    r"\b(?:when (?:did|was|is|will|do|does|has|have|were|are)|how long|(?:what|which) (?:year|month|week|day|date)"
    r"|cuándo)\b|^when\b|什么时候",
    re.IGNORECASE,
)
_ASKS_NAME = re.compile(r"\b(?:where|who|which|names?|called|dónde|quién|cuál|llama)\b", re.IGNORECASE)
_ABOUT_ASSISTANT = re.compile(
    r"\b(?:did you|(?<!have )you(?:'ve|'d| had| have)? (?:said|told|gave|wrote|made|sent|(?!need)\w\w+ed)"
    r"|your (?:advice|suggestions?|recommendations?|answer)|me (?:dijiste|recomendaste))\b|你(?:说|推荐|建议)[过的]",
    re.IGNORECASE,
)
_ABOUT_BOTH = re.compile(
    r"\b(?:we (?:\w+ )?(?:discuss|talk|spoke|chat)|our (?:\w+ )?(?:chat|conversation|discussion)|hablamos)",
    re.IGNORECASE,
)
_ABOUT_USER = re.compile(
    r"\b(?:(?<!how do )(?<!how can )i|my|(?<=about )me|mine|we|our|user|mis?|yo|tengo|soy|estoy)\b|我", re.IGNORECASE
)
_NAME = re.compile(r"(\w+)(?:['’]s\b)?")


@dataclass(frozen=True, slots=True)
class Question:
    """`text` is what to embed, and `terms` what to look up.

    `actors` are the speakers that it names, in order, and `side` the side of the chat that it asks about.
    A lookup is a few keywords and no sentence.
    """

    text: str
    terms: list[str]
    actors: list[int]
    side: int | None
    period: Period | None
    asks_when: bool
    asks_name: bool
    is_lookup: bool

    @property
    def is_code(self) -> bool:
        return self.is_lookup and " " not in self.text.strip() and any(map(is_code, self.terms))

    @property
    def is_personal(self) -> bool:
        return bool(self.actors) or self.side is not None


def read_question(query: str, layout: Layout, actors: Mapping[str, int], today: date) -> Question:
    """`actors` has the speakers' IDs, by which a query may name them."""
    text = query = shortened(query)
    first, last = layout.days
    years = range(date.fromordinal(first).year, date.fromordinal(last).year + 1)[-20:]
    period = find_period(query, today, years)
    # A date outside the history, as in "born in 1984", is something that was said, not when.
    if period and any(start <= last and first <= end + DAYS_TO_TELL for start, end in period.spans):
        text = period.rest
    else:
        period = None
    unnamed, named = _in_first_person(text, actors)
    topic = topic_words(unnamed)
    telling = [word for word in topic if word not in ASKING_WORDS]
    if telling or period:
        text, topic = unnamed, telling
    elif named:
        topic = topic_words(text)

    terms = list(dict.fromkeys(term for word in topic for term in terms_of(word)))
    if len(terms) > _TERMS:
        terms = terms[: _TERMS // 2] + terms[-_TERMS // 2 :]
    side = None if named else _side(query)
    is_lookup = len(topic) <= _LOOKUP_WORDS and topic == words(query)
    asks = bool(_ASKS_WHEN.search(query)), bool(_ASKS_NAME.search(query))
    return Question(text, terms, named, side, period, *asks, is_lookup)


def shortened(query: str) -> str:
    half = QUERY_CHARACTERS // 2
    return query if len(query) <= QUERY_CHARACTERS else f"{query[:half]} {query[-half:]}"


def _side(query: str) -> int | None:
    if _ABOUT_ASSISTANT.search(query):
        return ASSISTANT
    return USER if _ABOUT_USER.search(query) and not _ABOUT_BOTH.search(query) else None


def _in_first_person(text: str, actors: Mapping[str, int]) -> tuple[str, list[int]]:
    """A speaker's name is rare in their own turns and common in the other's, so as a keyword it would mislead.

    They speak of themselves in the first person, so a query that does too is closer to what they said.
    """
    named: dict[int, None] = {}

    def replace(match: re.Match[str]) -> str:
        word = match[1]
        # A capital on either side tells a name from an ID such as "support".
        actor = actors.get(word.title(), actors.get(word.lower()) if word.istitle() else None)
        if actor is None or word.lower() in STOP_WORDS:
            return match[0]
        named[actor] = None
        return "I" if match[0] == word else "my"

    return _NAME.sub(replace, text), list(named)
