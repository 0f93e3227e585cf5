import codecs
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.golden.record import FOLDER
from turnlog.errors import Invalid
from turnlog.processors.moving.backup import FileSource

BACKUP = (FOLDER / "format-1/backup.jsonl").read_bytes()
LINES = BACKUP.splitlines(keepends=True)


async def events_of(content):
    source = FileSource(io.BytesIO(content), "The file")
    return [event async for batch in source.events(lambda step, done: None) for event in batch]


async def test_other_line_ends_and_a_byte_order_mark_do_no_harm():
    assert await events_of(codecs.BOM_UTF8 + BACKUP.replace(b"\n", b"\r\n") + b"\n") == await events_of(BACKUP) != []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "does not begin like a backup"),
        (b'{"role":"user","content":"Hello"}\n', "use `turnlog import`"),
        (b"".join(LINES[:-1]), "cut off"),
        (b"".join(LINES[:3]) + LINES[3][:50], "line 4"),
        (b"".join(LINES[:2] + LINES[3:]), "checksum"),
        (BACKUP.replace(b"Lisbon", b"London"), "checksum"),
        (BACKUP + BACKUP, "goes on after"),
        (BACKUP.replace(b"turns.erased", b"turns.folded"), "needs a newer Turnlog"),
        (LINES[0] + b"[" * 100_000, "line 2"),
    ],
    ids=range(9),
)
async def test_damage_is_named(content, cause):
    with pytest.raises(Invalid, match=cause):
        await events_of(content)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, len(BACKUP) - len(LINES[-1]) - 1), st.integers(0, 7))
async def test_no_flipped_bit_goes_unnoticed(index, bit):
    damaged = bytearray(BACKUP)
    damaged[index] ^= 1 << bit
    with pytest.raises(Invalid):
        await events_of(bytes(damaged))


async def test_a_damaged_file_leaves_the_target_untouched(deployment, tmp_path):
    (tmp_path / "cut").write_bytes(b"".join(LINES[:-1]))
    code, _, err = await deployment.command("move", "--from-file", tmp_path / "cut")
    assert (code, "cut off" in err) == (1, True)
    async with deployment.open() as turnlog:
        assert (await turnlog.stats()).total.turns == 0
