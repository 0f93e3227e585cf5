"""Picks the sentences that say the most in the room there is."""

import heapq
from collections.abc import Collection, Sequence

from turnlog.processors.writing.languages import EMPTY_WORDS
from turnlog.processors.writing.text import words

NAME_OR_NUMBER = 3.0
# Added to each length, so that a fragment does not win by being short.
_OVERHEAD = 60
_STEM = 6


def select(
    texts: Sequence[str],
    characters: int,
    *,
    weights: Sequence[float] | None = None,
    costs: Sequence[int] | None = None,
    ignore: Collection[str] = (),
) -> list[int]:
    """The indexes, in order, of texts that together cover the most and cost at most `characters`.

    A word counts once, names and numbers most, small talk and the lower-case words in `ignore` not at all. `weights`
    scale each text's worth. A text costs its length and a line break, unless `costs` says otherwise.
    """
    weights = weights or [1.0] * len(texts)
    costs = costs or [len(text) + 1 for text in texts]
    terms = [_terms(text, ignore) for text in texts]
    covered: set[str] = set()

    def rank(index: int) -> tuple[float, int]:
        gain = sum(worth for term, worth in terms[index].items() if term not in covered)
        return -gain * weights[index] / (costs[index] + _OVERHEAD), -index

    # A text's gain only falls as others are chosen, so only the best needs ranking anew.
    queue = sorted(map(rank, range(len(texts))))
    chosen = []
    while queue:
        index = -heapq.heappop(queue)[1]
        if costs[index] > characters or not (current := rank(index))[0]:
            continue
        if queue and current > queue[0]:
            heapq.heappush(queue, current)
            continue
        chosen.append(index)
        covered.update(terms[index])
        characters -= costs[index]
    return sorted(chosen)


def _terms(text: str, ignore: Collection[str]) -> dict[str, float]:
    terms = {}
    for position, word in enumerate(words(text)):
        lower = word.lower()
        if lower in EMPTY_WORDS or lower in ignore:
            continue
        if word[0].isdigit() or word[-1].isdigit() or (position and lower != word):
            terms[lower] = NAME_OR_NUMBER
        else:
            terms.setdefault(lower[:_STEM], 1.0)
    return terms
