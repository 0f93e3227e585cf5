"""Keeps what a store excludes out of derived text: facts, summaries, excerpts and briefings.

Text is screened when it is derived and again when it is read, so a new rule also covers what was derived before it.
"""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from turnlog.detectors import DETECTORS, Finder, Span
from turnlog.errors import Invalid
from turnlog.events.commits.stores import Exclusion
from turnlog.events.store import Store

REDACTED = "[REDACTED]"

_SEARCHED_CHARACTERS = 100_000_000
_MARKER = re.compile(re.escape(REDACTED))
_SENTENCE = re.compile(r".*?(?:[.!?][ \t]+(?=\S)|[。！？\n]|\Z)")


class Exclusions:
    """False if there are no rules. Screening a text twice gives what screening it once does."""

    def __init__(self, rules: Sequence[Exclusion]) -> None:
        finders = [(rule.action, _finder(rule, f"exclusions[{index}]")) for index, rule in enumerate(rules)]
        self._dropping = [find for action, find in finders if action == "drop"]
        self._redacting = [find for action, find in finders if action == "redact"]

    def __bool__(self) -> bool:
        return bool(self._dropping or self._redacting)

    def screen(self, text: str) -> str | None:
        """For a fact or an excerpt: the text redacted, or None if it must be dropped."""
        return None if _matches(self._dropping, text) else self._redact(text)

    def screen_sentences(self, text: str) -> str:
        """For a summary or a briefing, which loses only the sentences that must be dropped."""
        if not (matches := _matches(self._dropping, text)):
            return self._redact(text)
        kept = []
        matches.reverse()
        for sentence in _SENTENCE.finditer(text):
            while matches and matches[-1][1] <= sentence.start():
                matches.pop()
            if not matches or matches[-1][0] >= sentence.end():
                kept.append(sentence[0])
            elif sentence[0].endswith("\n") and kept and not kept[-1].endswith("\n"):
                kept.append("\n")
        return self._redact("".join(kept).strip())

    def screen_data(self, value: Any) -> Any:
        """For JSON data. What must be dropped leaves its list or object; on its own it becomes None."""
        if not self or value is None or isinstance(value, bool):
            return value
        if isinstance(value, list):
            return [kept for item in value if (kept := self.screen_data(item)) is not None or item is None]
        if isinstance(value, dict):
            pairs = ((self.screen(name), item, self.screen_data(item)) for name, item in value.items())
            return {name: kept for name, item, kept in pairs if name is not None and (kept is not None or item is None)}
        screened = self.screen(str(value))
        return value if screened == str(value) else screened

    def screen_briefing(self, value: str | dict[str, Any]) -> str | dict[str, Any]:
        """A structured one keeps its fields."""
        if isinstance(value, str):
            return self.screen_sentences(value)
        return {name: self.screen_data(item) for name, item in value.items()}

    def _redact(self, text: str) -> str:
        if not (matches := _matches(self._redacting, text)):
            return text
        pieces, position = [], 0
        for start, end in matches:
            pieces.append(text[position:start])
            position = end
        return REDACTED.join([*pieces, text[position:]])


_NONE = Exclusions(())
_compiled = functools.lru_cache(maxsize=1024)(Exclusions)


def exclusions_of(store: Store) -> Exclusions:
    """Raises Invalid for a rule that cannot be used."""
    rules = store.settings.exclusions
    return _compiled(tuple(rules)) if rules else _NONE


def _matches(finders: Sequence[Finder], text: str) -> list[Span]:
    """In order and apart. Every finder sees the text as it came, so none hides a match from another."""
    found = [span for find in finders for span in find(text)]
    if not found:
        return found
    markers = {marker.span() for marker in _MARKER.finditer(text)}
    return [span for span in _merged([*found, *markers]) if span not in markers]


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _finder(rule: Exclusion, name: str) -> Finder:
    if (rule.detector is None) == (rule.pattern is None):
        raise Invalid(f"`{name}` needs either `detector` or `pattern`.")
    if rule.detector:
        return DETECTORS[rule.detector]
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    try:
        pattern = re2.compile(rule.pattern, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise Invalid(f"`{name}.pattern` is not RE2, which has no lookaround or backreferences: {cause}") from None
    if pattern.search(""):
        raise Invalid(f"`{name}.pattern` matches empty text. It must need at least one character.")

    def find(text: str) -> Iterator[Span]:
        """A search is linear, but each may read to the text's end. After too many, the rest counts as a match."""
        for searches, match in enumerate(pattern.finditer(text)):
            if searches * len(text) > _SEARCHED_CHARACTERS:
                yield match.start(), len(text)
                return
            if match.end() > match.start():
                yield match.span()

    return find
