"""Keeps what a store excludes out of facts. Their turns were screened too, but a model may put a value together."""

from dataclasses import replace

from turnlog.exclusions import Exclusions
from turnlog.processors.writing.material import Fact


def screened(fact: Fact, exclusions: Exclusions) -> Fact | None:
    if not exclusions:
        return fact
    text = exclusions.screen(fact.text)
    if text is None:
        return None
    if fact.ends and exclusions.screen(fact.ends) != fact.ends:
        fact = replace(fact, slot=None, ends=None)
    return replace(fact, text=text, attributes=exclusions.screen_data(fact.attributes))
