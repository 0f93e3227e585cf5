"""Showing chat text in a terminal."""

_CONTROLS = dict.fromkeys({*range(0x20), *range(0x7F, 0xA0)} - {ord("\n"), ord("\t")}, "\ufffd")


def printable(text: str) -> str:
    """A terminal would obey the control characters in a turn."""
    return text.translate(_CONTROLS)
