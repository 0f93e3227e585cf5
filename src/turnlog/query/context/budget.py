"""Fits a context into `maxTokens`: drop memories, the briefing, the oldest interactions, the summary; then cut."""

from bisect import bisect_left
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from turnlog.models.tokenizer import count_tokens, first_tokens
from turnlog.query.context.capping import last_system
from turnlog.query.context.formats import ELLIPSIS, Format
from turnlog.query.context.media import Media
from turnlog.query.context.messages import Message, Unit
from turnlog.query.context.quoting import Dated, quote_briefing, quote_memories, quote_summary
from turnlog.wire.recall import RecallItem

# What a provider adds around each message and tool call, and a guess at what it charges for an image or a file.
FRAME_TOKENS = 4
MEDIA_TOKENS = 1600
# A turn is left out rather than cut to less than this.
_SHORTEST_CUT = 16


class Selection(msgspec.Struct):
    """What a context shows."""

    units: list[Unit]
    summary: Dated | None = None
    briefing: Dated | None = None
    memories: Sequence[RecallItem] = ()
    truncated: bool = False

    def quotations(self) -> list[Message]:
        quoted = [quote_briefing(self.briefing)] if self.briefing else []
        if self.summary:
            quoted.append(quote_summary(self.summary))
        if self.memories:
            quoted.append(quote_memories(self.memories))
        return quoted


def cost_of(message: Message, form: Format, limit: int | None = None) -> int:
    """Past `limit`, counting may stop early at some larger number."""
    cost = FRAME_TOKENS * (1 + len(message.calls))
    cost += MEDIA_TOKENS * sum(isinstance(part, Media) for part in message.parts or ())
    return cost + sum(count_tokens(text, limit) for text in form.counted(message))


def opening_cost(messages: list[Message], form: Format) -> int:
    first = next((message for message in messages if message.role != "system"), None)
    needs_one = form.opens_with_user and first and first.role == "assistant"
    return FRAME_TOKENS + count_tokens(ELLIPSIS) if needs_one else 0


class Budget:
    """Spent once. It counts no further than it must, so a huge window costs no more than its budget."""

    def __init__(self, tokens: int, form: Format) -> None:
        self._total = self._left = tokens
        self._form = form

    @property
    def spent(self) -> int:
        return self._total - self._left

    def fit(self, wanted: Selection) -> Selection:
        system = last_system(wanted.units)
        *older, last = _interactions([unit for unit in wanted.units if unit is not system])
        essential = _in_order([*last, system] if system else last)
        if not self._spend(_flat(essential)):
            return Selection(self._cut_short(last, system), truncated=True)
        kept = Selection(essential)
        if wanted.summary and not self._spend([quote_summary(wanted.summary)]):
            return kept
        kept.summary = wanted.summary
        earlier: list[Unit] = []
        while older and self._spend(_flat(older[-1])):
            earlier += older.pop()
        kept.units = _in_order(earlier + essential)
        if older or (wanted.briefing and not self._spend([quote_briefing(wanted.briefing)])):
            return kept
        kept.briefing = wanted.briefing
        kept.memories = self._best_memories(wanted.memories)
        return kept

    def _cost(self, message: Message) -> int:
        return cost_of(message, self._form, self._left)

    def _spend(self, messages: list[Message]) -> bool:
        cost = opening_cost(messages, self._form)
        for message in messages:
            cost += self._cost(message)
            if cost > self._left:
                return False
        self._left -= cost
        return True

    def _best_memories(self, memories: Sequence[RecallItem]) -> Sequence[RecallItem]:
        def is_too_much(last: int) -> bool:
            return self._cost(quote_memories(memories[: last + 1])) > self._left

        kept = memories[: bisect_left(range(len(memories)), True, key=is_too_much)]
        return kept if kept and self._spend([quote_memories(kept)]) else ()

    def _cut_short(self, interaction: list[Unit], system: Unit | None) -> list[Unit]:
        """Keep the question, the system message and the newest units that there is room for; cut the longest texts."""
        by_worth = interaction[::-1]
        if interaction and interaction[0][0].role == "user":
            by_worth.insert(0, by_worth.pop())
        self._left -= opening_cost(_flat(by_worth[:1]), self._form)
        if system:
            by_worth.insert(1, system)

        kept: list[Unit] = []
        room = self._left
        for unit in by_worth:
            least = sum(map(self._least_cost, unit))
            if least <= room:
                kept.append(unit)
                room -= least
            elif not kept:
                return [[self._spend_on(_as_text(unit[0]), self._left)]]

        # Those who need least go first, and leave what they do not use of their even share to the rest.
        cut: dict[int, Message] = {}
        needs = [(self._cost(message), self._least_cost(message), message) for message in _flat(kept)]
        needs.sort(key=lambda need: need[0] - need[1])
        for served, (_, least, message) in enumerate(needs):
            left = self._left
            cut[message.seq] = self._spend_on(message, least + room // (len(needs) - served))
            room -= left - self._left - least
        return _in_order([[cut[message.seq] for message in unit] for unit in kept])

    def _least_cost(self, message: Message) -> int:
        return min(self._cost(message), self._cost(replace(message, text="", parts=None)) + _SHORTEST_CUT)

    def _spend_on(self, message: Message, allowance: int) -> Message:
        """The message, cut to the allowance if need be."""
        text, tokens = message.text, allowance
        while (cost := self._cost(message)) > allowance and tokens >= 0:
            start = first_tokens(text, tokens)
            message = replace(message, text=start if start == text else start + ELLIPSIS, parts=None)
            # Steps are small enough to land near the allowance, also where a format adds to each line.
            tokens -= max(1, min(self._cost(message) - allowance, tokens // 8))
        self._left -= cost
        return message


def _interactions(units: list[Unit]) -> list[list[Unit]]:
    """At least one. The first may lack a user turn."""
    interactions: list[list[Unit]] = [[]]
    for unit in units:
        if unit[0].role == "user" and interactions[-1]:
            interactions.append([])
        interactions[-1].append(unit)
    return interactions


def _as_text(message: Message) -> Message:
    return Message(message.role, message.text or " ".join(f"[{call.name}]" for call in message.calls), message.seq)


def _flat(units: list[Unit]) -> list[Message]:
    return [message for unit in units for message in unit]


def _in_order(units: list[Unit]) -> list[Unit]:
    return sorted(units, key=lambda unit: unit[0].seq)
