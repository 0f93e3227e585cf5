"""How other models count the same chats: `python -m benchmarks.tokens --locomo DIR o200k_base`."""

from collections.abc import Callable
from pathlib import Path

import click
import tiktoken
from tokenizers import Tokenizer

from benchmarks.writing.chats import read_lines
from turnlog.models.tokenizer import count_tokens

CHATS = Path(__file__).parent / "recall" / "chats" / "turns.jsonl"
LANGUAGE_OF_OWNER = {"panadera": "Spanish", "xuesheng": "Chinese"}


def _counter(name: str) -> Callable[[str], int]:
    if name in tiktoken.list_encoding_names():
        encoding = tiktoken.get_encoding(name)
        return lambda text: len(encoding.encode_ordinary(text))
    tokenizer = Tokenizer.from_pretrained(name)
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False))


@click.command()
@click.argument("names", nargs=-1, required=True)
@click.option("--locomo", type=click.Path(exists=True, file_okay=False, path_type=Path), help="LoCoMo's folder.")
def main(names: tuple[str, ...], locomo: Path | None) -> None:
    """Each of NAMES is an encoding of tiktoken or a model on the Hugging Face hub."""
    sets = {"LoCoMo": [turn["content"] for turn in read_lines(locomo / "turns.jsonl")]} if locomo else {}
    for turn in read_lines(CHATS):
        sets.setdefault(LANGUAGE_OF_OWNER.get(turn["ownerId"], "English"), []).append(turn["content"])
    ours = [sum(map(count_tokens, texts)) for texts in sets.values()]
    rows = {"Turnlog's tokens": [f"{tokens:,}" for tokens in ours]}
    for name in names:
        count = _counter(name)
        theirs = [sum(map(count, texts)) for texts in sets.values()]
        rows[name] = [f"{other / own - 1:+.0%}" for other, own in zip(theirs, ours, strict=True)]
    for name, cells in ({"": list(sets)} | rows).items():
        click.echo(f"{name:<40}" + "".join(f"{cell:>10}" for cell in cells))


if __name__ == "__main__":
    main()
