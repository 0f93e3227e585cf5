"""How many extracted facts are worth keeping, and how many lasting statements yield one."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from benchmarks.writing.chats import Owner, in_calls, read_lines
from turnlog.events.keys import hashed
from turnlog.processors.writing.material import Fact, Said
from turnlog.processors.writing.model_facts import EARLIER_TURNS

Extract = Callable[[Sequence[Said], Sequence[Said]], Awaitable[list[Fact]]]

LABELS = Path(__file__).with_name("labels.jsonl")


async def extract_all(owner: Owner, extract: Extract) -> list[Fact]:
    facts: list[Fact] = []
    for session in owner.sessions.values():
        read: list[Said] = []
        for turns in in_calls(session):
            facts += await extract(read[-EARLIER_TURNS:], turns)
            read += turns
    return facts


def label_key(fact: Fact) -> str:
    """A hash, so that the labels hold no text of a set that may not be copied."""
    return hashed(fact.cites[-1].event_id, fact.text)[:16]


def read_labels(path: Path) -> dict[str, bool | None]:
    return {label["fact"]: label["good"] for label in read_lines(path)}


def measure(owner: Owner, facts: Sequence[Fact], labels: dict[str, bool | None]) -> Counter[str]:
    verdicts = [labels.get(label_key(fact)) for fact in facts]
    cited = {turn.event_id for fact in facts for turn in fact.cites}
    return Counter(
        {
            "facts": len(facts),
            "labelled": len(verdicts) - verdicts.count(None),
            "good": verdicts.count(True),
            "lasting turns": len(owner.lasting),
            "covered": len(owner.lasting & cited),
        }
    )
