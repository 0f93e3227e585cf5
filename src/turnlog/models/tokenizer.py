"""Counts tokens with Tekken, Mistral's byte-level BPE, whose vocabulary its makers ship inside `mistral-common`."""

import functools
import threading
from collections.abc import Iterator
from importlib import resources
from typing import TYPE_CHECKING

import msgspec

if TYPE_CHECKING:
    import tiktoken

# Text is encoded a piece at a time, so that work stops at a limit and no unbroken run is long enough to be slow.
_PIECE_CHARACTERS = 8192
_loading = threading.Lock()


class _Config(msgspec.Struct):
    pattern: str
    default_vocab_size: int
    default_num_special_tokens: int


class _Token(msgspec.Struct, gc=False):
    rank: int
    token_bytes: bytes


class _Vocabulary(msgspec.Struct):
    config: _Config
    vocab: list[_Token]


def count_tokens(text: str, limit: int | None = None) -> int:
    """The number of tokens in `text`. Past `limit`, counting may stop early at some larger number."""
    count = 0
    for tokens in _encode(text):
        count += len(tokens)
        if limit is not None and count > limit:
            break
    return count


def first_tokens(text: str, count: int) -> str:
    """The start of `text` that its first `count` tokens spell, in whole characters."""
    kept: list[int] = []
    for tokens in _encode(text):
        kept += tokens
        if len(kept) >= count:
            break
    return _encoding().decode(kept[:count], errors="ignore")


def _encode(text: str) -> Iterator[list[int]]:
    start = 0
    while start < len(text):
        end = start + _PIECE_CHARACTERS
        # A token hardly ever spans the start of a space, so a cut there leaves the count as it was.
        if end < len(text) and (space := text.rfind(" ", start, end)) > start:
            end = space
        yield _encoding().encode_ordinary(text[start:end])
        start = end


def _encoding() -> "tiktoken.Encoding":
    with _loading:
        return _load()


@functools.cache
def _load() -> "tiktoken.Encoding":
    # The package's own loader gives the same tokens, in several times the time and memory.
    import tiktoken

    file = resources.files("mistral_common") / "data" / "tekken_240911.json"
    vocabulary = msgspec.json.decode(file.read_bytes(), type=_Vocabulary)
    config = vocabulary.config
    in_use = vocabulary.vocab[: config.default_vocab_size - config.default_num_special_tokens]
    ranks = {token.token_bytes: token.rank for token in in_use}
    return tiktoken.Encoding("tekken", pat_str=config.pattern, mergeable_ranks=ranks, special_tokens={})
