import asyncio
from pathlib import Path

import click

from benchmarks.recall import baselines, mem0_search
from benchmarks.recall.labelled import CHATS, Answers, LabelledSet, figures
from benchmarks.recall.product import Product, running
from benchmarks.writing.__main__ import main as measure_writing
from turnlog.models.embedder import Embedder


@click.command()
@click.option("--locomo", type=click.Path(exists=True, file_okay=False, path_type=Path), help="LoCoMo's folder.")
@click.option("--peers/--no-peers", default=True, help="Also measure BM25, plain embeddings and mem0.")
@click.option("--writing/--no-writing", default=True, help="Also measure summaries and facts.")
@click.option("--llm", is_flag=True, help="Measure the summaries and facts of the configured language model.")
@click.pass_context
def main(context: click.Context, locomo: Path | None, peers: bool, writing: bool, llm: bool) -> None:
    """Measure recall, summaries and facts. Without --locomo, only on the first-person chats."""
    try:
        sets = [LabelledSet.read("LoCoMo", locomo)] if locomo else []
    except FileNotFoundError as error:
        raise click.ClickException(f"{error.filename} is missing.") from None
    asyncio.run(_run([*sets, LabelledSet.read("First-person chats", CHATS)], peers))
    if writing:
        context.invoke(measure_writing, locomo=locomo, llm=llm)


async def _run(sets: list[LabelledSet], peers: bool) -> None:
    async with running() as product:
        for chats in sets:
            await product.load(chats)
            methods = {"Turnlog": await product.answers(chats)}
            _report(chats, methods | (await _peers(product, chats) if peers else {}))
    if peers and (command := mem0_search.missing()):
        click.echo(f"mem0 was not measured. Run: {command}\n")


async def _peers(product: Product, chats: LabelledSet) -> dict[str, Answers]:
    pipeline = product.turnlog.pipeline
    embedder = pipeline.part(Embedder)
    methods = {"BM25": baselines.bm25(chats)}
    if embedder.key is not None:
        methods["Embeddings"] = await baselines.embeddings(chats, embedder)
        if not mem0_search.missing():
            methods["mem0"] = await mem0_search.answers(chats, embedder, str(pipeline.settings.postgres))
    return methods


def _report(chats: LabelledSet, methods: dict[str, Answers]) -> None:
    columns = [figures(chats.questions, answers) for answers in methods.values()]
    click.echo(f"{chats.name:<28}" + "".join(f"{name:>12}" for name in methods))
    for row in columns[0]:
        click.echo(f"{row:<28}" + "".join(f"{column[row]:>12.1f}" for column in columns))
    click.echo()


if __name__ == "__main__":
    main()
