"""What an export holds, and that an import reads it back."""

import asyncio
import json
import runpy
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.deployment import Deployment
from tests.importing.support import exported, imported, lines, texts, turn
from turnlog.producers.importers.files import FileSource
from turnlog.projections.window import history
from turnlog.service.exporting import export_turns
from turnlog.service.importing import import_turns

one_log = pytest.mark.parametrize("log_kind", ["postgres"])
PICTURE = [{"type": "text", "text": "Look"}, {"type": "image_url", "image_url": {"url": "data:image/png;base64,AA=="}}]
CHATS = lines(
    turn(PICTURE, "a", ownerId="ann", actorId="Ann", createdAt="2024-01-01T00:00:00.123456Z", namespace="travel"),
    turn(None, "a", "assistant", toolCalls=[{"id": "c", "name": "track"}], createdAt="2024-01-01T00:00:04.123456Z"),
    turn("Ghent", "a", "tool", toolCallId="c", metadata={"ms": [1.5, None]}, createdAt="2024-02-01T00:00:00Z"),
    turn(" =1+1\r\n", "NULL", ownerId="12.0", metadata="", createdAt="2024-03-01T00:00:00Z"),
    *[turn("same", "ownerless", ownerId=None, actorId="guest", createdAt="2024-03-01T00:00:00Z")] * 2,
)


async def written(turnlog, path):
    with path.open("wb") as file:
        await export_turns(turnlog, file, path.suffix[1:])
    return path


def as_said(turns):
    return [{name: value for name, value in line.items() if name not in ("eventId", "recordedAt")} for line in turns]


@pytest.mark.parametrize("form", ["jsonl", "parquet"])
async def test_an_export_is_read_back_whole_and_once(turnlog, postgres_server, tmp_path, form):
    await imported(turnlog, tmp_path, CHATS)
    original, path = await exported(turnlog), await written(turnlog, tmp_path / f"export.{form}")
    assert {line["sessionId"]: line["ownerId"] for line in original} == {"a": "ann", "NULL": "12.0", "ownerless": None}

    async with Deployment(postgres_server, None, tmp_path) as elsewhere:
        copy = await elsewhere.start()
        for destination, new in ((copy, 6), (copy, 0), (turnlog, 0)):
            assert (await import_turns(destination, FileSource(path))).imported == new
            assert as_said(await exported(destination)) == as_said(original)


async def test_what_was_erased_or_has_expired_is_left_out(turnlog, tmp_path):
    turns = [turn("kept"), turn("erased"), turn("x", "deleted"), turn("x", "of bob", ownerId="bob")]
    await imported(turnlog, tmp_path, lines(*turns))
    await turnlog.append_turn(session_id="brief", role="user", content="x", ttl=timedelta(milliseconds=1))
    await turnlog.delete_last("s", 1)
    await turnlog.delete_session("deleted")
    await turnlog.delete_owner("bob")
    await asyncio.sleep(0.01)
    assert [line["content"] for line in await exported(turnlog)] == ["kept"]


@one_log
async def test_filters_are_anded(turnlog, tmp_path):
    await imported(turnlog, tmp_path, CHATS)
    february, march = datetime(2024, 2, 1), datetime(2024, 3, 1, tzinfo=UTC)
    for filters, count in (
        ({"owner_id": "ann"}, 3),
        ({"owner_id": ""}, 0),
        ({"session_ids": ["a", "NULL"]}, 4),
        ({"owner_id": "ann", "session_ids": ["NULL"]}, 0),
        ({"since": february}, 4),
        ({"since": february, "until": march}, 1),
    ):
        assert len(await exported(turnlog, **filters)) == count, filters


@one_log
async def test_stores_stay_apart(turnlog, tmp_path):
    await turnlog.store("other").put_store()
    await imported(turnlog, tmp_path, lines(turn("a")))
    await imported(turnlog.store("other"), tmp_path, lines(turn("a"), turn("b")))
    assert (await texts(turnlog), len(await exported(turnlog.store("other")))) == (["a"], 2)


@one_log
@pytest.mark.parametrize(("limit", "size"), [("_PAGE_TURNS", 3), ("_PAGE_BYTES", 1)])
async def test_pages_neither_skip_nor_repeat(turnlog, tmp_path, monkeypatch, limit, size):
    await imported(turnlog, tmp_path, lines(*(turn(str(number), f"s{number % 7 % 4}") for number in range(30))))
    whole = await exported(turnlog)
    monkeypatch.setattr(history, limit, size)
    assert (len(whole), await exported(turnlog)) == (30, whole)


@one_log
async def test_the_command_writes_to_standard_output_or_a_whole_file(deployment, turnlog, tmp_path):
    await imported(turnlog, tmp_path, CHATS)
    code, out, err = await deployment.command("export", "--owner", "ann", "--since", "2024-02-01")
    assert (code, json.loads(out)["content"], err) == (0, "Ghent", "Exported 1 turn.\n")

    (folder := tmp_path / "out").mkdir()
    (path := folder / "turns.parquet").write_text("an earlier export")
    code, _, err = await deployment.command("export", "-o", path, "--store", "absent")
    assert (code, path.read_text(), list(folder.iterdir())) == (1, "an earlier export", [path])
    await deployment.command("export", "-o", path)
    assert path.read_bytes().startswith(b"PAR1")


@one_log
async def test_the_duckdb_example(turnlog, tmp_path):
    await imported(turnlog, tmp_path, CHATS)
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/duckdb/report.py"))
    answers = example["answers"](str(await written(turnlog, tmp_path / "turns.parquet")))
    assert {title: answer.fetchall() for title, answer in answers.items()} == {
        "Busiest owners": [("ann", 1, 3), ("12.0", 1, 1)],
        "Turns by month": [("2024-01", 2), ("2024-02", 1), ("2024-03", 3)],
        "Seconds to reply": [(pytest.approx(4), 1)],
        "Tools called": [("track", 1)],
    }
