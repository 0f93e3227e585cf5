"""What the readers make of a file. No server is needed."""

import csv
import gzip
import io
import json
import zipfile
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.importing.support import lines, read, said, saved, turn
from turnlog.errors import Invalid
from turnlog.producers.importers import json_files
from turnlog.producers.importers.files import FileSource
from turnlog.producers.importers.spill import SpillingMap
from turnlog.wire.turns import ToolCall

PLAIN = [("s", "user", "Où, ça?"), ("s", "assistant", "Ici")]
TURNS = [turn(content, session, role) for session, role, content in PLAIN]


@pytest.mark.parametrize(
    "content",
    [
        lines(*TURNS),
        "\ufeff" + lines(*TURNS).replace("\n", "\r\n\r\n"),
        lines(*TURNS).replace("\n", "\r"),
        lines(TURNS[0]) + "\ufeff" + lines(TURNS[1]),
        gzip.compress(lines(*TURNS).encode()),
        json.dumps(TURNS),
        json.dumps({"events": TURNS}, indent=2),
        "".join(json.dumps(record, indent=2) + "\n" for record in TURNS),
        lines(*({"Session ID": s, "Speaker": r.title(), "Text": c} for s, r, c in PLAIN)),
        lines({"conversation_id": "s", "messages": [{"role": r, "content": c} for _, r, c in PLAIN]}),
        lines({"id": "s", "conversations": [{"from": "human", "value": "Où, ça?"}, {"from": "gpt", "value": "Ici"}]}),
        'session_id,role,content\ns,user,"Où, ça?"\ns,assistant,Ici',
        "\ufeffSession ID;Role;Message\r\ns;Human;Où, ça?\r\ns;AI;Ici\r\n",
        "sep=;\nChats of May;;\n\nthread;sender;text;;\n;;\ns;human;Où, ça?;;\nthread;sender;text;;\ns;bot;Ici;;\n",
        "role\tcontent\tsession\nUSER\tOù, ça?\ts\nAIMessage\tIci\ts\n",
        'session, role, content\ns, user, "Où, ça?"\ns, assistant, Ici\n',
        "chat_id|question|answer\ns|Où, ça?|Ici\n",
        'session_id,message\ns,"{""type"":""human"",""content"":""Où, ça?""}"\n'
        's,"{""type"":""ai"",""content"":""Ici""}"',
    ],
)
def test_every_spelling_gives_the_same_turns(tmp_path, content):
    assert said(read(tmp_path, content, "chats")) == PLAIN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines(turn("a")) + "{oops\n", "Line 2: Not valid JSON"),
        (lines(turn("a")) + "\n" + lines(turn("b", role="wizard")), "Line 3: The role 'wizard'.*--role"),
        (lines(turn("a"), {"role": "user", "content": "b"}), "Line 2: `sessionId` is missing"),
        (lines(turn("a"), turn(None)), "Line 2: `content` is required"),
        (lines(turn("a"), turn("b", session="x" * 256)), "Line 2: .*sessionId"),
        (lines(turn("a"), turn("b" * (2**20 + 1))), "Line 2: `content`.* larger"),
        (lines(turn("a"), turn("b", createdAt="0001-01-01T00:00:00Z")), "Line 2: `createdAt`"),
        (lines(turn("a"), 7), "Line 2: Expected a JSON object"),
        (lines(turn("a")) + "[" * 100_000, "Line 2: It nests deeper"),
        (json.dumps([turn("a"), turn("b", role="wizard")], indent=1), "Line 7: The role"),
        (json.dumps([turn("a"), turn("b")], indent=1)[:-9], "Line 10: Not valid JSON"),
        (json.dumps([{"role": "user", "content": "a"}, turn("b")]), "the first has none"),
        (json.dumps([{"role": "user", "content": "a", "case_ref": 1}]), "--column session="),
        ('session,role,content\ns,user,"a\nb"\ns,user,c, d\n', "Line 4: It has 4 cells"),
        ('session,role,content\ns,user,"never closed\ns,user,b\n', "Line 2: A double quote"),
        ("session,role,text,body\ns,user,a,b\n", "Line 1: Both 'text' and 'body'.*--column"),
        ("session,role,content,content\ns,user,a,b\n", "Two columns are called 'content'"),
        ("session,role,content\n1.23457E+11,user,a\n", "Line 2: .*a spreadsheet has rounded"),
        ("session,role,content,date\ns,user,a,01/02/2024\n", "Line 2: The date '01/02/2024'.*--date-order"),
        ("session,role,content,date\ns,user,a,13/02/2024\ns,user,a,02/13/2024\n", "Line 3: .*does not fit"),
        ("session,role,content,time\ns,user,a,10:30\n", "Line 2: '10:30' is not a date"),
        ("session,role,content,time\ns,user,a,2024-01-02 10:30 IST\n", "The zone 'IST'.*--timezone"),
        ("session,role,content\ns,user,a\ns,user,é\n".encode("cp1252"), "Line 3: .*--encoding"),
        (lines(turn("a")).encode() + b'{"sessionId":"s","role":"user","content":"\xe9"}', "Line 2: .*--encoding"),
        (lines(turn("a")).encode("utf-16"), "--encoding"),
        (gzip.compress(lines(turn("a")).encode())[:-9], "Cannot read"),
        (b"PAR1 and nothing more", "Parquet file cannot be read"),
        ("Dear diary\n", "CSV header"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_bad_input_is_named(tmp_path, content, message):
    with pytest.raises(Invalid, match=message):
        read(tmp_path, content, "chats")


def test_options_settle_what_is_ambiguous(tmp_path):
    content = "ref,who,text,body,date\n7,Caroline,é,b,01/02/2024 10:00\n".encode("utf-16")
    [entry] = read(
        tmp_path,
        content,
        columns={"session": "REF", "role": "who", "content": "text"},
        roles={"caroline": "user"},
        date_order="mdy",
        timezone=ZoneInfo("Europe/Paris"),
        encoding="utf-16",
        owner_id="ann",
    )
    assert (said([entry]), entry.owner_id, entry.turn.metadata) == ([("7", "user", "é")], "ann", {"body": "b"})
    assert entry.turn.created_at == datetime(2024, 1, 2, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-25T14:30:00Z",
        "2024-03-25 16:30:00+02",
        "2024-03-25 14:30:00 UTC",
        "2024/3/25 14:30",
        "25.03.2024 14:30",
        "3/25/24 2:30 PM",
        "Mon, 25 Mar 2024 15:30:00 +0100",
        "Mon Mar 25 2024 15:30:00 GMT+0100 (Central European Standard Time)",
        "March 25, 2024 at 2:30 pm",
        "20240325143000",
        "45376.6041666667",
        1711377000,
        1711377000.0,
        1711377000000,
        "1711377000000000000",
    ],
)
def test_times(tmp_path, written):
    [entry] = read(tmp_path, lines(turn("a", timestamp=written)))
    assert entry.turn.created_at == datetime(2024, 3, 25, 14, 30, tzinfo=UTC)


@pytest.mark.parametrize(("later", "first"), [("25/03/2024", (2, 1)), ("03/25/2024", (1, 2))])
def test_a_later_date_shows_the_order_of_an_earlier_one(tmp_path, later, first):
    content = f"session,role,content,date,time\ns,user,a,01/02/2024,09:15\ns,user,b,{later},10:00\n"
    assert read(tmp_path, content)[0].turn.created_at == datetime(2024, *first, 9, 15, tzinfo=UTC)


def test_a_missing_owner_is_no_owner_called_null(tmp_path):
    content = "session,user_id,role,content\n" + "".join(f"s,{o},user,NULL\n" for o in ("NULL", "\\N", "", "12.0"))
    entries = read(tmp_path, content)
    assert [entry.owner_id for entry in entries] == [None, None, None, "12"]
    assert {entry.turn.content for entry in entries} == {"NULL"}


def test_what_postgres_cannot_store_is_replaced(tmp_path):
    entries = read(tmp_path, lines(turn("a\0b"), turn("half \ud83d"), turn("a\\u0000")))
    assert [entry.turn.content for entry in entries] == ["a\ufffdb", "half \ufffd", "a\\u0000"]


@pytest.mark.parametrize(
    ("call", "result", "call_id"),
    [
        (
            {"content": None, "tool_calls": [{"id": "c", "function": {"name": "track", "arguments": {"n": 7}}}]},
            {"role": "tool", "tool_call_id": "c", "content": "Ghent"},
            "c",
        ),
        (
            {"content": None, "function_call": {"name": "track", "arguments": {"n": 7}}},
            {"role": "function", "name": "track", "content": "Ghent"},
            "track",
        ),
        (
            {"content": [{"type": "tool_use", "id": "c", "name": "track", "input": {"n": 7}}]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": "Ghent"}]},
            "c",
        ),
        (
            {"type": "function_call", "call_id": "c", "name": "track", "arguments": {"n": 7}},
            {"type": "function_call_output", "call_id": "c", "output": "Ghent"},
            "c",
        ),
    ],
)
def test_tool_calls_in_each_providers_shape(tmp_path, call, result, call_id):
    messages = [{"role": "user", "content": "Where?"}, {"role": "assistant", **call}, result]
    entries = read(tmp_path, json.dumps({"model": "m", "messages": messages}), "parcel.json")
    assert said(entries) == [("parcel", "user", "Where?"), ("parcel", "assistant", ""), ("parcel", "tool", "Ghent")]
    assert entries[1].turn.tool_calls == [ToolCall(call_id, "track", {"n": 7})]
    assert entries[2].turn.tool_call_id == call_id


def test_unnamed_conversations_keep_their_names_as_the_file_changes(tmp_path):
    one, two = ({"messages": [{"role": "user", "content": text, "name": "Ann"}]} for text in "ab")
    before = read(tmp_path, lines(one, one))
    after = read(tmp_path, lines(two, one, one), "renamed.jsonl")
    assert len({entry.session_id for entry in after}) == 3
    assert said(after[1:]) == said(before)
    assert {entry.turn.actor_id for entry in after} == {None}  # as an actor, Ann would own every Ann's chats


def node(parent, role, at=None, recipient="all", **content):
    message = {"author": {"role": role}, "create_time": at, "recipient": recipient, "content": content}
    return {"parent": parent, "message": message}


CHATGPT = {
    "title": "Sums",
    "id": "c1",
    "create_time": 1700000000,
    "current_node": "answer",
    "mapping": {
        "root": {"message": None, "parent": None},
        "hidden": node("root", "system", parts=[""]),
        "answer": node("result", "assistant", 1700000009, parts=["4"]),
        "abandoned": node("hidden", "user", 1700000001, parts=["2+3?"]),
        "question": node("hidden", "user", 1700000002.5, parts=[{"asset_pointer": "file-service://f"}, "2+2?"]),
        "thought": node("question", "assistant", content_type="thoughts", thoughts=[]),
        "call": node("thought", "assistant", recipient="python", content_type="code", text="2+2"),
        "result": node("call", "tool", content_type="execution_output", text="4"),
    },
}


@pytest.mark.parametrize("zipped", [False, True])
def test_chatgpt_export_gives_the_branch_last_shown(tmp_path, zipped):
    content = json.dumps([CHATGPT])
    if zipped:
        with zipfile.ZipFile(archive := io.BytesIO(), "w") as writing:
            writing.writestr("conversations.json", content)
        content = archive.getvalue()
    source = FileSource(saved(tmp_path, content, "export"))
    turns = [entry.turn for entry in source.entries()]
    assert [(t.role, t.content) for t in turns] == [
        ("user", "[file-service://f]\n2+2?"),
        ("assistant", ""),
        ("tool", "4"),
        ("assistant", "4"),
    ]
    assert (turns[0].created_at.timestamp(), turns[0].metadata) == (1700000002.5, {"title": "Sums"})
    assert turns[1].tool_calls == [ToolCall(turns[2].tool_call_id, "python", {"input": "2+2"})]
    assert list(source.notes.values()) == [1, 1]


def test_a_chatgpt_tree_with_a_cycle_is_refused(tmp_path):
    circle = {"id": "c", "current_node": "a", "mapping": {"a": node("a", "user", parts=["x"])}}
    with pytest.raises(Invalid, match="circle"):
        read(tmp_path, json.dumps([circle]), "conversations.json")


TEXT = st.text(st.characters(exclude_characters="\0\r", exclude_categories=["Cs"]), max_size=20)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(TEXT, min_size=1, max_size=5), st.sampled_from(",;\t"), st.integers(1, 40))
def test_any_text_survives_every_format(tmp_path_factory, contents, delimiter, chunk):
    folder, turns = tmp_path_factory.mktemp("formats"), [turn(content) for content in contents]
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([turns[0], *(record.values() for record in turns)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_files, "_CHUNK", chunk)
        for content in (lines(*turns), json.dumps(turns, indent=1, ensure_ascii=False), table.getvalue()):
            assert [entry.turn.content for entry in read(folder, content, "chats")] == contents


def test_the_short_cut_and_the_long_way_agree(tmp_path):
    content = lines(
        turn("a", role="human", ownerId="o", actorId="x", createdAt="2024-01-01T01:00:00.5+01:00", metadata=""),
        turn("", ownerId=None, idempotencyKey="k", namespaceId="n", namespace="label", metadata={"a": [1]}),
        turn("c", eventId="e", recordedAt="2024-01-01T00:00:00Z"),
    )
    quick, slow = read(tmp_path, content), read(tmp_path, content, roles={"unused": "user"})
    for entry in quick + slow:
        entry.size = 0
    assert quick == slow


def test_a_map_keeps_what_it_has_spilled():
    counts = SpillingMap(int, capacity=3)
    for number in range(100):
        counts[str(number % 10)] = (counts.get(str(number % 10)) or 0) + 1
    assert [counts.get(str(number)) for number in range(11)] == [10] * 10 + [None]
