import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

import click
import msgspec

from benchmarks.writing import facts, summaries
from benchmarks.writing.chats import Owner, read_owners, translated
from turnlog.errors import Invalid
from turnlog.events.commits.stores import StoreSettings
from turnlog.models.llm import LanguageModel, ModelFailed
from turnlog.models.llm_replies import Usage
from turnlog.processors.writing.local_facts import extract_locally
from turnlog.processors.writing.local_summary import summarize_locally
from turnlog.processors.writing.material import Fact, Said
from turnlog.processors.writing.model_facts import extract_by_model
from turnlog.processors.writing.model_summary import summarize_by_model
from turnlog.settings import Settings

CHATS = Path(__file__).parents[1] / "recall" / "chats"
SPANISH = Path(__file__).with_name("spanish.jsonl")
# No figure comes from a conversation that the local writers were developed on.
HELD_OUT_CHATS = ("developer", "retiree")
DEVELOPED_ON = ("conv-26", "conv-30")


class Writers:
    """The local ones, or with `--llm` the model that the environment configures."""

    def __init__(self, use_model: bool) -> None:
        self.model = LanguageModel(Settings.load(), self._record) if use_model else None
        self.spent: Counter[str] = Counter()

    async def summarize(self, previous: str, turns: Sequence[Said]) -> str:
        if self.model:
            return await summarize_by_model(self.model, previous, turns)
        return summarize_locally(previous, turns)

    async def extract(self, earlier: Sequence[Said], turns: Sequence[Said]) -> list[Fact]:
        if self.model is None:
            return extract_locally(turns)
        found = await extract_by_model(self.model, earlier, turns, StoreSettings())
        self.spent["facts dropped as unsupported"] += found.unsupported
        return found.facts

    async def _record(self, usage: Usage) -> None:
        self.spent.update(calls=1, tokens=(usage.prompt_tokens or 0) + (usage.completion_tokens or 0))


@click.command()
@click.option("--locomo", type=click.Path(exists=True, file_okay=False, path_type=Path), help="LoCoMo's folder.")
@click.option("--llm", is_flag=True, help="Measure the model of TURNLOG_LLM_URL and TURNLOG_LLM_MODEL.")
@click.option("--labels", type=click.Path(exists=True, dir_okay=False, path_type=Path), default=facts.LABELS)
@click.option("--unlabelled", type=click.File("w", "utf-8"), help="Write the facts that have no label here.")
def main(locomo: Path | None, llm: bool, labels: Path, unlabelled: TextIO | None) -> None:
    """Measure summaries and facts. Without --locomo, only facts on the first-person chats."""
    try:
        asyncio.run(_run(Writers(llm), locomo, facts.read_labels(labels), unlabelled))
    except (Invalid, ModelFailed, FileNotFoundError, msgspec.DecodeError) as error:
        raise click.ClickException(str(error)) from None


async def _run(
    writers: Writers, locomo: Path | None, labels: dict[str, bool | None], unlabelled: TextIO | None
) -> None:
    chats = read_owners(CHATS, named_speakers=False)
    english = {name: chats[name] for name in HELD_OUT_CHATS}
    sets = {"Chats, English": list(english.values()), "Chats, Spanish": translated(english, SPANISH)}
    if locomo:
        owners = read_owners(locomo, named_speakers=True)
        sets["LoCoMo"] = [owner for name, owner in owners.items() if name not in DEVELOPED_ON]
        await _report_summaries(writers, sets["LoCoMo"])

    click.echo(f"{'Facts':<16}{'found':>6}{'good, of those labelled':>26}{'lasting turns with a fact':>28}")
    for name, members in sets.items():
        counts: Counter[str] = Counter()
        for owner in members:
            found = await facts.extract_all(owner, writers.extract)
            counts.update(facts.measure(owner, found, labels))
            if unlabelled:
                unlabelled.writelines(_to_label(fact) for fact in found if labels.get(facts.label_key(fact)) is None)
        precision, coverage = _share(counts, "good", "labelled"), _share(counts, "covered", "lasting turns")
        click.echo(f"{name:<16}{counts['facts']:>6}{precision:>26}{coverage:>28}")

    if writers.model:
        click.echo(f"\n{writers.model.name}: " + ", ".join(f"{n:,} {what}" for what, n in writers.spent.items()))
        await writers.model.close()
    elif locomo:
        _report_speed([turn for owner in sets["LoCoMo"] for turn in owner.turns])


async def _report_summaries(writers: Writers, owners: Sequence[Owner]) -> None:
    counts = await summaries.measure(owners, writers.summarize)
    click.echo(f"LoCoMo answers kept in {counts['summary characters'] / max(counts['characters'], 1):.0%} of the text")
    for name, method in {"Summary": "summary", "Newest text": "newest", "Oldest text": "oldest"}.items():
        click.echo(f"{name:<16}{_share(counts, method, 'answers'):>20}")
    click.echo()


def _report_speed(turns: list[Said]) -> None:
    started, summary = time.process_time(), ""
    for start in range(0, len(turns), summaries.STEP_TURNS):
        summary = summarize_locally(summary, turns[start : start + summaries.STEP_TURNS])
    between = time.process_time()
    extract_locally(turns)
    rates = len(turns) / (between - started), len(turns) / (time.process_time() - between)
    click.echo(f"\nTurns a second of CPU: {rates[0]:,.0f} summarized, {rates[1]:,.0f} searched for facts")


def _to_label(fact: Fact) -> str:
    line = {"fact": facts.label_key(fact), "good": None, "text": fact.text, "said": [turn.text for turn in fact.cites]}
    return msgspec.json.encode(line).decode() + "\n"


def _share(counts: Counter[str], part: str, whole: str) -> str:
    return f"{counts[part]}/{counts[whole]} ({counts[part] / counts[whole]:.0%})" if counts[whole] else "-"


if __name__ == "__main__":
    main()
