"""The form of a language's rules."""

import re
from dataclasses import dataclass


def pattern(expression: str) -> re.Pattern[str]:
    """Letter case is ignored, except within `(?-i:...)`."""
    return re.compile(expression, re.IGNORECASE)


def one_of(words: str) -> str:
    """An alternation of these words. An underscore stands for a space."""
    return "(?:" + "|".join(word.replace("_", " ") for word in words.split()) + ")"


CAPITALIZED = r"(?-i:[A-ZÀ-ÖØ-ÞĀ-Ž])"
# By the endings of generic names, which most languages share.
MEDICINE = r"\w{3,}(?:ina?|ine|olol|azole?|pril|sart[aá]n|pam|pram)"
# What one moves to without moving house.
SOFTWARE = one_of(
    "linux windows mac macos ubuntu debian android ios iphone python java javascript typescript rust go kotlin "
    "react vue angular node postgres postgresql mysql mongodb redis kafka aws azure gcp kubernetes docker github "
    "gitlab slack notion jira gmail outlook firefox chrome vim neovim emacs vs spotify"
)


@dataclass(frozen=True, slots=True)
class Rule:
    """A clause that starts with `opening` is a fact, provided that its turn holds `beside`.

    In `opening`, the group `thing` narrows the slot, and `ends` becomes `Fact.ends`.
    """

    opening: re.Pattern[str]
    slot: str | None
    beside: re.Pattern[str] | None


def rule(*openings: str, slot: str | None = None, beside: str | None = None) -> Rule:
    return Rule(pattern(rf"(?:{'|'.join(openings)})(?!\w)"), slot, pattern(rf"\b{beside}\b") if beside else None)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Language:
    # In lower-case text: no turn without one of these words states a fact.
    speaker_words: frozenset[str]
    # Where one clause ends and another begins.
    boundary: re.Pattern[str]
    # What a clause that follows "and" without a subject of its own is given.
    subject: str
    # Openings that add nothing: "oh, by the way,".
    preamble: re.Pattern[str]
    # Openings that say when: "last Friday,".
    time: re.Pattern[str]
    # From here on the turn is not the speaker's own statement: "translate this:", "pretend that".
    pretence: re.Pattern[str]
    # From here on the sentence is not: "if", "she said".
    condition: re.Pattern[str]
    # A clause that opens like this asks for something.
    request: re.Pattern[str]
    # A clause that holds this is unsure, about the chat itself, or meaningless out of it.
    fleeting: re.Pattern[str]
    # A clause that holds this adds to a slot, or speaks of the past, and so supersedes nothing.
    additional: re.Pattern[str]
    # The first that matches decides.
    rules: tuple[Rule, ...]
    # Other names for the things that slots are about.
    things: dict[str, str]

    relatives: re.Pattern[str]
    negation: re.Pattern[str]
    decision_words: frozenset[str]
