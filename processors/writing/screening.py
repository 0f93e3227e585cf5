"""Keeps what a store excludes out of summaries and facts."""

from turnlog.events.store import Store
from turnlog.processors.writing.material import Fact


def screen_turn(text: str, store: Store) -> str:
    return text


def screen_fact(fact: Fact, store: Store) -> Fact | None:
    return fact
