"""Which part of a long turn is shown."""

import re

from turnlog.query.recall.terms import terms

EXCERPT_CHARACTERS = 1200

# Pieces end where a sentence, or failing that a word, does.
_PIECE = re.compile(r"(?s).{1,300}(?:\Z|[.!?]\s+|[。！？\n])|.{1,300}\s|.{1,300}")


def passage(text: str, wanted: set[str]) -> str:
    """The stretch of `text` with the most of the `wanted` terms, with an ellipsis at each cut."""
    if len(text) <= EXCERPT_CHARACTERS:
        return text
    pieces = _PIECE.findall(text)
    matches = [wanted.intersection(terms(piece)) for piece in pieces]
    # Of equally good pieces, the one with the most in its neighbours; of those, the first.
    start = max(
        range(len(pieces)), key=lambda at: (len(matches[at]), len(set().union(*matches[max(at - 1, 0) : at + 3])))
    )
    start = max(start - 1, 0)
    end, room = start, EXCERPT_CHARACTERS
    while end < len(pieces) and (room := room - len(pieces[end])) >= 0:
        end += 1
    return "… " * (start > 0) + "".join(pieces[start:end]).strip() + " …" * (end < len(pieces))
