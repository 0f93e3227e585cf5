"""Puts a context together, and accounts for every stored turn."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from turnlog.projections.window.recent import Recent
from turnlog.query.context.budget import FRAME_TOKENS, Budget, Selection, cost_of, opening_cost
from turnlog.query.context.capping import cap
from turnlog.query.context.formats import FORMATS, Format, Rendered
from turnlog.query.context.messages import Message, Unit, read_messages
from turnlog.query.context.pairing import pair
from turnlog.query.context.quoting import Dated
from turnlog.wire.context import Context, ContextPart, GetContext, PartKind
from turnlog.wire.recall import RecallItem
from turnlog.wire.turns import ToolCall

_CHARACTERS_PER_TOKEN = 4


class Background(NamedTuple):
    """What is known of the owner from outside the window."""

    briefing: Dated | None = None
    memories: Sequence[RecallItem] = ()


def window_units(request: GetContext, recent: Recent) -> list[Unit]:
    units = pair(read_messages(recent))
    max_messages = request.max_messages or recent.max_messages
    return cap(units, max_messages) if max_messages else units


def assemble(request: GetContext, recent: Recent, background: Background) -> Context:
    """With `maxTokens` or `explain` this runs the tokenizer, and belongs in a thread."""
    summary = None
    if request.include_summary and recent.summary and recent.summary_at:
        summary = Dated(recent.summary, recent.summary_at)
    shown = Selection([], summary, *background)
    is_shaped = request.max_tokens or request.max_messages or recent.max_messages or recent.riches
    if request.format == "openai" and not (is_shaped or request.explain):
        return _plain_context(recent, shown)

    form = FORMATS[request.format]
    shown.units = window_units(request, recent)
    budget = Budget(request.max_tokens, form) if request.max_tokens else None
    if budget:
        shown = budget.fit(shown)
    turns = [message for unit in shown.units for message in unit]
    messages = shown.quotations() + turns
    tokens = budget.spent if budget else _estimate([text for m in messages for text in form.counted(m)], len(messages))
    context = _context(recent, shown, form.render(messages), sorted(turn.seq for turn in turns), tokens)
    if request.explain:
        context.parts = _parts(shown, messages, form)
        context.tokens = opening_cost(messages, form) + sum(part.tokens for part in context.parts)
    return context


def _parts(shown: Selection, messages: list[Message], form: Format) -> list[ContextPart]:
    quoted: dict[PartKind, object] = {"briefing": shown.briefing, "summary": shown.summary, "memories": shown.memories}
    kinds = (kind for kind, is_shown in quoted.items() if is_shown)
    return [
        ContextPart(
            kind=next(kinds, "turn"),
            role=message.role,
            text=message.text,
            tokens=cost_of(message, form),
            tool_calls=[ToolCall(call.id, call.name, call.arguments) for call in message.calls] or None,
            tool_call_id=message.call_id,
        )
        for message in messages
    ]


def _plain_context(recent: Recent, shown: Selection) -> Context:
    """The usual case, straight from the columns: plain turns that nothing has to be taken from."""
    quotations = [message.text for message in shown.quotations()]
    texts = quotations + recent.texts
    roles = ["user"] * len(quotations) + recent.roles
    messages = [{"role": role, "content": text} for role, text in zip(roles, texts, strict=True)]
    return _context(recent, shown, Rendered(messages), recent.seqs, _estimate(texts, len(texts)))


def _estimate(texts: list[str], messages: int) -> int:
    return sum(map(len, texts)) // _CHARACTERS_PER_TOKEN + FRAME_TOKENS * messages


def _context(recent: Recent, shown: Selection, rendered: Rendered, seqs: list[int], tokens: int) -> Context:
    only_summarized = recent.summarized_turns - bisect_right(seqs, recent.summarized_through) if shown.summary else 0
    return Context(
        messages=rendered.messages,
        briefing=shown.briefing.text if shown.briefing else None,
        summary=shown.summary.text if shown.summary else None,
        memories=list(shown.memories),
        shown_turns=len(seqs),
        omitted_turns=recent.turn_count - len(seqs) - only_summarized,
        tokens=tokens,
        truncated=shown.truncated,
        system=rendered.system,
        text=rendered.text,
    )
