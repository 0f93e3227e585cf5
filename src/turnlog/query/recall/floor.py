"""Decides whether a question matches anything at all, and which places are worth returning if it does."""

import math

import numpy as np

from turnlog.query.recall.arrays import Floats, Mask
from turnlog.query.recall.layout import Layout
from turnlog.query.recall.question import Question
from turnlog.query.recall.signals import Evidence

# A place's strength is its cosine plus this much of the share of terms that it has.
_TERMS_WORTH = 0.25
_WEAK = 0.13
# The best of many unrelated places is stronger than the best of a few, so the bar rises with their number.
_BAR_RISE, _HIGHEST_BAR = 0.04, 0.4
# A question about a person is more likely to have its answer here than one about the world.
_PERSONAL_ALLOWANCE = 0.12
_MOST_TERMS, _SOME_TERMS = 0.5, 0.2
_OF_THE_STRONGEST = 0.3
_TIMELY = 0.3
# In score, which is a log of odds.
_BEHIND_THE_BEST = 7.0


def relevant(layout: Layout, question: Question, evidence: Evidence, scores: Floats) -> Mask:
    """Nothing, unless some place is a clear match. Then also the weak matches, and the turns around the clear ones."""
    strength = evidence.similar + _TERMS_WORTH * evidence.shared
    has_terms, timely = evidence.shared > 0, evidence.timely > _TIMELY
    clear = evidence.has_code | (evidence.shared >= _MOST_TERMS)
    if question.is_code:  # to a model, all codes are alike
        clear &= evidence.shared == evidence.shared.max()
        return clear
    bar = min(_WEAK + _BAR_RISE * math.log(layout.size), _HIGHEST_BAR) - _PERSONAL_ALLOWANCE * question.is_personal
    clear |= (strength >= max(bar, _WEAK)) | (has_terms & ~evidence.embedded)
    if not evidence.language_is_known:
        clear |= evidence.shared >= _SOME_TERMS
    # "What is the weather today?" is not a question about today's turns.
    if question.period and (not question.period.relative or question.is_personal or not question.terms):
        clear |= timely
    if not clear.any():
        return clear
    weak = timely | (strength >= max(_WEAK, _OF_THE_STRONGEST * strength.max()))
    for by in (-1, 1, 2) if layout.has_conversations else ():
        weak |= layout.shifted(clear.astype(np.float32), by) > 0
    # A bare question or a "thanks" tells the reader nothing, unless it is the very thing asked about.
    kept: Mask = clear | has_terms | (weak & (layout.column["substance"] > 0))
    kept &= evidence.has_code | (scores >= scores[kept].max() - _BEHIND_THE_BEST)
    return kept
