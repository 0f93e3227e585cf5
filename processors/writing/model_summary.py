"""A rolling summary by a language model."""

from collections.abc import Sequence

from turnlog.models.llm import LanguageModel
from turnlog.processors.writing import prompts
from turnlog.processors.writing.local_summary import SUMMARY_CHARACTERS
from turnlog.processors.writing.material import Said
from turnlog.processors.writing.selection import select
from turnlog.processors.writing.text import sentences, shortened


async def summarize_by_model(
    model: LanguageModel, previous: str, turns: Sequence[Said], exclusion_prompt: str = ""
) -> str:
    """One call. `turns` should be no more than `prompts.CALL_BYTES` allows."""
    shown = [prompts.shown(turn, prompts.text_of(turn)) for turn in turns if turn.role in ("user", "assistant")]
    if not shown:
        return previous or "…"
    reply = await model.text(
        prompts.excluding(prompts.SUMMARY, exclusion_prompt), {"summary": previous, "turns": shown}
    )
    if len(reply.text) <= SUMMARY_CHARACTERS and not reply.cut_off:
        return reply.text
    # Cutting off the end would lose the newest part, every time.
    written = sentences(reply.text)
    whole = written[:-1] if reply.cut_off else written
    return " ".join(whole[n] for n in select(whole, SUMMARY_CHARACTERS)) or shortened(reply.text, SUMMARY_CHARACTERS)
