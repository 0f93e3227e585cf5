"""Limits and checks that the readers of text files share."""

import re

from turnlog.errors import Invalid, TooLarge

# One line, or one item of a JSON array, which may be a whole conversation.
VALUE_CHARACTERS = 32 * 2**20

WRONG_ENCODING = "The text is not in the expected encoding. Name the file's own, as in --encoding cp1252 or utf-16."

# Files are opened with `surrogateescape`, so that a byte that does not decode is reported with its line.
_UNDECODED = re.compile("[\udc80-\udcff]")


def check_decoded(text: str) -> None:
    if not text.isascii() and _UNDECODED.search(text):
        raise Invalid(WRONG_ENCODING)


def too_long() -> TooLarge:
    return TooLarge(f"It is longer than {VALUE_CHARACTERS:,} characters. Write one turn or conversation a line.")
