from datetime import UTC, datetime

from turnlog.processors.writing.material import Said

SUNDAY = datetime(2023, 5, 7, 12, tzinfo=UTC)


def chat(*texts, at=SUNDAY, first=1):
    """Turns that alternate from the user on, or `(role, text)` pairs."""
    pairs = (text if isinstance(text, tuple) else (("user", "assistant")[n % 2], text) for n, text in enumerate(texts))
    return [Said(seq, f"{seq:032x}", role, text, at) for seq, (role, text) in enumerate(pairs, first)]
