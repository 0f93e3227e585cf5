"""How many of LoCoMo's answers a rolling summary keeps, against plain cuts to the same length."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence

import Stemmer

from benchmarks.writing.chats import Owner, in_calls
from turnlog.processors.writing.material import Said

Summarize = Callable[[str, Sequence[Said]], Awaitable[str]]

# A stretch is rolled up in the steps that default settings give.
STRETCH_TURNS, STEP_TURNS = 90, 30
KEPT_SHARE = 0.75

_FUNCTION_WORDS = "a an and are as at be by for from he her his in is it of on or she that the their they to was with"
_stemmer = Stemmer.Stemmer("english")


async def measure(owners: Iterable[Owner], summarize: Summarize) -> Counter[str]:
    """Counts the answers that a stretch holds word for word, and those of them that each method keeps."""
    counts: Counter[str] = Counter()
    for owner in owners:
        turns = owner.turns
        for start in range(0, len(turns) - STRETCH_TURNS + 1, STRETCH_TURNS):
            stretch, summary = turns[start : start + STRETCH_TURNS], ""
            for step in in_calls(stretch, STEP_TURNS):
                summary = await summarize(summary, step)
            whole = "\n".join(f"{turn.speaker}: {turn.text}" for turn in stretch)
            kept = {"summary": summary, "newest": whole[-len(summary) :], "oldest": whole[: len(summary)]}
            counts.update({"characters": len(whole), "summary characters": len(summary), "stretches": 1})
            for answer in _answers_in(stretch, owner):
                counts.update(["answers", *(method for method, text in kept.items() if _holds(text, answer))])
    return counts


def _answers_in(stretch: Sequence[Said], owner: Owner) -> list[str]:
    texts = {turn.event_id: turn.text for turn in stretch}
    inside = [question for question in owner.questions if texts.keys() >= set(question["evidence"])]
    return [
        str(q["answer"]) for q in inside if _holds(" ".join(map(texts.__getitem__, q["evidence"])), str(q["answer"]))
    ]


def _holds(text: str, answer: str) -> bool:
    """Within two neighbouring sentences: words scattered over a summary answer nothing."""
    wanted = _stems(answer)
    sentences = [_stems(sentence) for sentence in re.split(r"(?<=[.!?]) |\n", text)]
    pairs = (first | second for first, second in zip(sentences, [*sentences[1:], set()], strict=True))
    return bool(wanted) and any(len(wanted & pair) >= KEPT_SHARE * len(wanted) for pair in pairs)


def _stems(text: str) -> set[str]:
    return set(_stemmer.stemWords(set(re.findall(r"\w+", text.lower())).difference(_FUNCTION_WORDS.split())))
