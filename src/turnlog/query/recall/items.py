"""Makes the reply from what Postgres holds now, choosing between a turn and the facts drawn from it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from turnlog.database import Row
from turnlog.exclusions import Exclusions
from turnlog.query.recall.excerpts import passage
from turnlog.query.recall.terms import sentences, terms, words
from turnlog.wire.recall import RecallItem


class Found(NamedTuple):
    """A hit's rows: a turn, its facts, or a memory alone. What has been erased since it was indexed has none."""

    score: float
    turn: Row | None
    facts: list[Row]


def recalled(found: Iterable[Found], exclusions: Exclusions, wanted: set[str], shown: set[int]) -> list[RecallItem]:
    """`wanted` are the question's terms, and `shown` the hashes of the IDs of turns that the reader already has.

    Drops what is shown, what repeats an earlier item, and an excerpt that an earlier item cites.
    """
    kept: dict[tuple[str, ...], RecallItem] = {}
    cited = set(shown)
    for hit in found:
        for item in _items(hit, exclusions, wanted):
            keys = set(map(hash, item.event_ids))
            if not keys or not keys <= (cited if item.kind == "excerpt" else shown):
                kept.setdefault(tuple(words(item.text)), item)
                cited |= keys
    return list(kept.values())


def _items(hit: Found, exclusions: Exclusions, wanted: set[str]) -> Iterator[RecallItem]:
    """A turn that has been overtaken comes straight after the fact that holds now."""
    excerpt = hit.turn and _excerpt(hit.turn, hit.score, exclusions, wanted)
    if not excerpt:
        yield from filter(None, (_fact(row, hit.score, exclusions) for row in hit.facts[:1]))
        return
    if (row := _fact_in_place_of(excerpt.text, hit.facts, wanted)) and (fact := _fact(row, hit.score, exclusions)):
        yield fact
        if not row["supersedes"]:
            return
    yield excerpt


def _fact_in_place_of(text: str, facts: list[Row], wanted: set[str]) -> Row | None:
    """The fact that bears most on the question, if it has been overtaken or the turn would add nothing to it."""
    if not facts:
        return None
    pairs = [(set(terms(fact["drawn"])), fact) for fact in facts]
    most = max(len(drawn & wanted) for drawn, _ in pairs)
    best = [(drawn, fact) for drawn, fact in pairs if len(drawn & wanted) == most]
    matched = wanted.intersection(terms(text))
    if overtaken := [fact for _, fact in best if fact["supersedes"] and (most or not matched)]:
        return overtaken[0]
    if len(best) > 1:
        return None  # the turn holds them all
    drawn, fact = best[0]
    stated = {term for sentence, asks in sentences(text) if not asks for term in terms(sentence)}
    says_the_same = 2 * len(drawn & stated) > len(stated) and drawn >= matched
    return fact if says_the_same or drawn & wanted > matched else None


def _fact(row: Row, score: float, exclusions: Exclusions) -> RecallItem | None:
    text = exclusions.screen(row["text"]) if row["extracted"] else row["text"]
    if text is None:
        return None
    cited = list(dict.fromkeys(row["cites"]))
    return RecallItem("fact", text, score, row["said_at"], row["session_id"], cited, memory_id=row["memory_id"])


def _excerpt(row: Row, score: float, exclusions: Exclusions, wanted: set[str]) -> RecallItem | None:
    if (text := exclusions.screen(row["text"])) is None:
        return None
    said = (row["created_at"], row["session_id"], [row["event_id"]], row["role"], row["actor_id"])
    return RecallItem("excerpt", passage(text, wanted), score, *said)
