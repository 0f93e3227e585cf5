"""Sentences and words, in any script."""

import re
import unicodedata

from turnlog.events.keys import hashed


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_ABBREVIATIONS = word_set("Mr Mrs Ms Dr Dra Sr Sra St Mt Prof vs e.g i.e approx Av Avda EE")
_NOT_ABBREVIATED = (
    "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS) + r"(?<!\b[A-Z]\.[A-Z]\.)(?<![.] [A-Z]\.)"
)
# The mark is taken first and tested after, which lets the engine skip ahead to the next one.
_SENTENCE_END = re.compile(rf"[.!?…。！？।؟\n](?:(?<=[。！？\n])|(?=[\s\"”)]){_NOT_ABBREVIATED}[\"”)]?(?!\S))")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"  # not letters to `\w`, yet part of a word
_WORD = re.compile(rf"[\w{_MARKS}]+(?:['’]\w+)?")
_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)

_EXPANDED = {"i'm": "i am", "im": "i am", "i've": "i have", "we're": "we are", "don't": "do not", "yo": ""}
_PADDING = word_set("now currently still also actually really ahora actualmente todavía aún también")
_SAME = _EXPANDED | dict.fromkeys(_PADDING, "")
_TOKEN = re.compile(rf"(?:(?<!\w)-(?=\d))?[\w{_MARKS}]+(?:'\w+)?[+#]*|[^\w\s.,;:!?¡¿'\"“”()\-–—…。，、！]")


def sentences(text: str) -> list[str]:
    """The sentences of `text`, each on one line."""
    found, start = [], 0
    for end in _SENTENCE_END.finditer(text):
        found.append(text[start : end.end()])
        start = end.end()
    found.append(text[start:])
    return [sentence for piece in found if (sentence := " ".join(piece.split()))]


def words(text: str) -> list[str]:
    """Words as they are written. A script without spaces gives overlapping pairs of characters."""
    if text.isascii():
        return _WORD.findall(text)
    pairs = [run[at : at + 2] for run in _UNSPACED_RUN.findall(text) for at in range(max(len(run) - 1, 1))]
    return _WORD.findall(_UNSPACED_RUN.sub(" ", text).replace("’", "'")) + pairs


def without_code(text: str) -> str:
    return _CODE.sub("\n", text) if "```" in text else text


def shortened(text: str, characters: int) -> str:
    """`text` cut to fit, between words where it has them."""
    if len(text) <= characters:
        return text
    cut = text[: characters - 1]
    whole = cut.rpartition(" ")[0]
    return (whole if len(whole) > characters // 2 else cut) + "…"


def normalized(text: str) -> str:
    """`text` without the differences of case, punctuation and padding that leave a statement the same."""
    tokens = _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))
    return " ".join(filter(None, (_SAME.get(token, token) for token in tokens)))


def fingerprint(text: str, *scope: str) -> str:
    return hashed("fact", normalized(text), *scope)
