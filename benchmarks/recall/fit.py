"""Fits the weights of recall's signals, and cross-validates them by conversation."""

import asyncio
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from unittest.mock import patch

import click
import numpy as np

from benchmarks.recall.labelled import CHATS, DEPTH, LabelledSet, recall_at
from benchmarks.recall.product import Product, running
from turnlog.events.keys import owner_key
from turnlog.models.embedder import Embedder
from turnlog.projections.search.reads import Scope
from turnlog.query.recall import Recaller
from turnlog.query.recall.signals import gather
from turnlog.query.recall.weights import WEIGHTS

_RIDGE = 0.3
_STEPS = 12


class Example(NamedTuple):
    """One question: a row of signals for each place, and each place's share of the evidence."""

    owner: str
    signals: np.ndarray
    evidence: np.ndarray


@click.command()
@click.option("--locomo", type=click.Path(exists=True, file_okay=False, path_type=Path), required=True)
def main(locomo: Path) -> None:
    asyncio.run(_run([LabelledSet.read("LoCoMo", locomo), LabelledSet.read("First-person chats", CHATS)]))


async def _run(sets: list[LabelledSet]) -> None:
    async with running() as product:
        examples = []
        for chats in sets:
            await product.load(chats)
            examples += await _examples(product, chats)
        for chats in sets:
            scores = []
            for owner in chats.turns_by_owner():
                asked = [line for line in chats.questions if line["ownerId"] == owner and line["evidence"]]
                with patch.dict(WEIGHTS, fit([example for example in examples if example.owner != owner])):
                    answers = await product.answers(chats._replace(questions=asked))
                scores += [recall_at(DEPTH, line["evidence"], got) for line, got in zip(asked, answers, strict=True)]
                click.echo(f"{owner:<28}{100 * fmean(scores[-len(asked) :]):>6.1f}")
            click.echo(f"{chats.name + ', held out':<28}{100 * fmean(scores):>6.1f}\n")
    click.echo("\n".join(f'    "{name}": {weight},' for name, weight in fit(examples).items()))


async def _examples(product: Product, chats: LabelledSet) -> list[Example]:
    pipeline = product.turnlog.pipeline
    recaller, store = pipeline.part(Recaller), await pipeline.stores.get(product.turnlog.store_id)
    names = {hash(event_id): name for event_id, name in product.names.items()}
    examples = []
    for line in chats.questions:
        scope = Scope(owner_key(store.id, line["ownerId"]), None, pipeline.part(Embedder).key)
        index = await recaller.index(store, scope)
        assert index is not None
        layout = index.corpus.layout
        holds = np.array([names.get(key) in line["evidence"] for key in layout.column["key"].tolist()])
        if holds.any():
            question, meaning = await recaller.understand(index, line["question"])
            signals = gather(index.corpus, question, meaning, np.ones(layout.size, np.bool_)).signals
            table = np.array([signals.get(name, np.zeros(layout.size)) for name in WEIGHTS], np.float64).T
            examples.append(Example(line["ownerId"], table, holds / holds.sum()))
    return examples


def fit(examples: list[Example]) -> dict[str, float]:
    """The weights under which a softmax over each question's places best predicts its evidence, by Newton's method."""
    weights = np.zeros(len(WEIGHTS))
    for step in range(_STEPS):
        gradient, curvature = _RIDGE * weights, _RIDGE * np.eye(len(weights))
        for _, signals, evidence in examples:
            scores = signals @ weights
            odds = np.exp(scores - scores.max())
            chances = odds / odds.sum()
            centred = signals - chances @ signals
            gradient -= evidence @ centred
            curvature += (centred.T * chances) @ centred
        # Far from the best weights, a whole step overshoots.
        weights -= min(0.1 * 1.5**step, 1) * np.linalg.solve(curvature, gradient)
    return dict(zip(WEIGHTS, weights.round(2).tolist(), strict=True))


if __name__ == "__main__":
    main()
