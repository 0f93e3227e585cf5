"""Facts by a language model, kept only where the user's turns support them."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from turnlog.events.commits.stores import MemoryType, StoreSettings
from turnlog.models.llm import LanguageModel
from turnlog.models.llm_replies import JsonReply, Unusable
from turnlog.processors.writing import attributes, prompts
from turnlog.processors.writing.dates import pin_dates
from turnlog.processors.writing.grounding import is_about_a_relative, is_supported
from turnlog.processors.writing.languages import says_something
from turnlog.processors.writing.material import Fact, Said
from turnlog.processors.writing.text import normalized, sentences, words

FACT_CHARACTERS = 600
FACTS_PER_CALL = 100
# Shown before the new turns, so that the model can tell who "she" is.
EARLIER_TURNS = 4
# The assistant's turns are there to be understood by, which takes less of them.
_CONTEXT_CHARACTERS = 800
_NO_SLOT = ("", "none", "null")


class _Claim(msgspec.Struct):
    text: str
    turns: list[int] = []
    slot: str | None = None
    ends: str | None = None
    attributes: dict[str, Any] | None = None


@dataclass(slots=True)
class Extraction:
    facts: list[Fact]
    unsupported: int


async def extract_by_model(
    model: LanguageModel, earlier: Sequence[Said], turns: Sequence[Said], settings: StoreSettings
) -> Extraction:
    """One call for plain facts and one for each custom type. `earlier` turns are read but yield no facts."""
    chat = _Chat(earlier, turns)
    found = Extraction([], 0)
    for kind in (None, *(kind for kind in settings.memory_types if kind.enabled)):
        for claim in await _claims(model, chat, kind, settings.exclusion_prompt):
            if fact := chat.fact(claim, kind):
                found.facts.append(fact)
            else:
                found.unsupported += 1
    return found


class _Chat:
    """The turns as the model sees them, numbered from 1."""

    def __init__(self, earlier: Sequence[Said], turns: Sequence[Said]) -> None:
        self._earlier = [
            prompts.shown(turn, prompts.text_of(turn, _CONTEXT_CHARACTERS))
            for turn in earlier
            if turn.role in ("user", "assistant")
        ]
        self._turns = dict(enumerate((turn for turn in turns if turn.role in ("user", "assistant")), 1))
        self._texts = {
            n: prompts.text_of(turn, prompts.TURN_CHARACTERS if turn.role == "user" else _CONTEXT_CHARACTERS)
            for n, turn in self._turns.items()
        }
        self._read = [turn.seq for turn in (*earlier, *turns)]
        self.citable = [n for n, turn in self._turns.items() if turn.role == "user" and says_something(self._texts[n])]

    def shown_from(self, first: int) -> dict[str, Any]:
        shown = [prompts.shown(turn, self._texts[n]) for n, turn in self._turns.items()]
        turns = [{"n": n} | turn for n, turn in enumerate(shown, 1) if n >= first]
        return {"earlier": self._earlier + shown[: first - 1], "turns": turns}

    def fact(self, claim: _Claim, kind: MemoryType | None) -> Fact | None:
        cited = sorted(set(claim.turns).intersection(self.citable))
        if not cited or len(claim.text) > FACT_CHARACTERS:
            return None
        cites = [self._turns[n] for n in cited]
        text = pin_dates(" ".join(claim.text.split()), cites[-1].created_at.date())
        if not is_supported(text, [self._texts[n] for n in cited], self._context(cited[-1])):
            return None
        fact = Fact(text, cites, self._read[0], self._read[-1])
        if kind:
            fact.memory_type, fact.attributes = kind.name, claim.attributes
        elif slot := _slot(claim):
            fact.slot, fact.ends = slot, next(filter(says_something, words(claim.ends or "")), None)
        return fact

    def _context(self, cited: int) -> list[str]:
        """What the user said before, and the question that they answer. The assistant's statements lend nothing."""
        before = self.shown_from(cited)["earlier"]
        asked = [s for turn in before[-1:] for s in sentences(turn["text"]) if s.endswith(("?", "？"))]
        return [*(turn["text"] for turn in before if turn["role"] == "user"), *asked, self._turns[cited].speaker or ""]


async def _claims(model: LanguageModel, chat: _Chat, kind: MemoryType | None, exclusion_prompt: str) -> list[_Claim]:
    instructions = prompts.excluding(prompts.for_memory_type(kind) if kind else prompts.FACTS, exclusion_prompt)
    claims: list[_Claim] = []
    first, left = 1, chat.citable
    while left:
        more, cut_off = await model.json(
            instructions, chat.shown_from(first), _schema(kind), functools.partial(_read, kind)
        )
        claims += more
        # A reply that was cut off is asked to go on from where it got to, and always from a later turn than before.
        reached = max((n for claim in more for n in claim.turns if n in left), default=0)
        left = [n for n in left[1:] if n >= reached] if cut_off else []
        first = min(left, default=0)
    return claims


def _read(kind: MemoryType | None, reply: JsonReply) -> tuple[list[_Claim], bool]:
    listed = reply.value.get("facts") if isinstance(reply.value, dict) else reply.value
    try:
        claims = msgspec.convert(listed, list[_Claim], strict=False)
    except msgspec.ValidationError:
        raise Unusable("is not a list of facts") from None
    if reply.cut_off and not claims:
        raise Unusable("was cut off")
    if kind:
        for claim in claims:
            claim.attributes = attributes.filled(kind.fields, claim.attributes or {})
    return claims[:FACTS_PER_CALL], reply.cut_off or len(claims) > FACTS_PER_CALL


def _slot(claim: _Claim) -> str | None:
    slot = ":".join(normalized(part.replace("_", " ")) for part in (claim.slot or "")[:80].split(":"))
    slot = slot.replace("favourite", "favorite").replace("colour", "color")
    # A sister's diet must not take the place of the user's.
    misfiled = is_about_a_relative(claim.text) and not is_about_a_relative(slot.replace(":", " "))
    return None if slot in _NO_SLOT or misfiled else slot


def _schema(kind: MemoryType | None) -> dict[str, Any]:
    optional = {"type": ["string", "null"]}
    properties = {
        "turns": {"type": "array", "items": {"type": "integer"}},
        "text": {"type": "string"},
        **({"attributes": attributes.schema_of(kind.fields)} if kind else {"slot": optional, "ends": optional}),
    }
    fact = {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
    facts = {"facts": {"type": "array", "items": fact}}
    return {"type": "object", "properties": facts, "required": ["facts"], "additionalProperties": False}
