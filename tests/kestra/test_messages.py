import json

import pytest

from turnlog.errors import Invalid
from turnlog.producers.kestra.messages import read_messages, write_messages
from turnlog.wire.turns import ToolCall, Turn

EVERY_KIND = [
    {"text": "Be brief.", "type": "SYSTEM"},
    {"contents": [{"text": "Is the lift working?", "type": "TEXT"}], "type": "USER"},
    {
        "thinking": "Ask the sensor.",
        "toolExecutionRequests": [
            {"id": "c1", "name": "lift", "arguments": '{"floor": 3}'},
            {"name": "clock", "arguments": "{}"},
        ],
        "attributes": {"thinking_signature": "abc"},
        "type": "AI",
    },
    {
        "id": "c1",
        "toolName": "lift",
        "contents": [{"text": "No signal", "type": "TEXT"}],
        "isError": True,
        "attributes": {},
        "type": "TOOL_EXECUTION_RESULT",
    },
    {
        "toolName": "clock",
        "contents": [{"text": "09:00", "type": "TEXT"}],
        "attributes": {},
        "type": "TOOL_EXECUTION_RESULT",
    },
    {"text": "I cannot tell.", "toolExecutionRequests": [], "attributes": {}, "type": "AI"},
    {
        "name": "caretaker",
        "contents": [
            {"text": "See these.", "type": "TEXT"},
            {"image": {"base64Data": "AAAA", "mimeType": "image/png"}, "detailLevel": "HIGH", "type": "IMAGE"},
            {"image": {"url": "https://example.com/a.png"}, "detailLevel": "LOW", "type": "IMAGE"},
            {"audio": {"base64Data": "AAAA", "mimeType": "audio/wav"}, "type": "AUDIO"},
            {"video": {"url": "https://example.com/a.mp4"}, "type": "VIDEO"},
            {"pdfFile": {"base64Data": "AAAA", "mimeType": "application/pdf"}, "type": "PDF"},
        ],
        "type": "USER",
    },
]


def test_every_kind_of_message_comes_back_as_it_was():
    turns = read_messages(json.dumps(EVERY_KIND))
    assert [turn.role for turn in turns] == ["SYSTEM", "USER", "ASSISTANT", "TOOL", "TOOL", "ASSISTANT", "USER"]
    assert [call.id for call in turns[2].tool_calls] == [turns[3].tool_call_id, turns[4].tool_call_id]
    assert json.loads(write_messages(turns)) == EVERY_KIND


def test_a_users_name_does_not_become_the_owner():
    assert read_messages(json.dumps(EVERY_KIND))[-1].actor_id is None


def test_older_rows_load():
    old = [{"id": "c1", "toolName": "lift", "text": "Stuck", "type": "TOOL_EXECUTION_RESULT"}, {"type": "AI"}]
    assert [turn.content for turn in read_messages(json.dumps(old))] == ["Stuck", ""]


def test_what_postgres_cannot_store_is_replaced():
    assert read_messages(r'[{"type":"AI","text":"a\u0000b\ud800"}]')[0].content == "a\ufffdb\ufffd"


@pytest.mark.parametrize("memory_json", ["", "{}", "[1]", '[{"type":"secret"}]', '[{"text":"secret"', "[" * 100_000])
def test_other_json_is_refused_without_quoting_it(memory_json):
    with pytest.raises(Invalid, match="memory_json") as refusal:
        read_messages(memory_json)
    assert "secret" not in refusal.value.detail


def test_turns_of_other_writers_are_written_as_kestra_can_load_them():
    turns = [
        Turn("user", " "),
        Turn("assistant", None, tool_calls=[ToolCall("c1", "lift", {"floor": 3})], metadata={"kestra": 7}),
        Turn("tool", "Fine", tool_call_id="c1"),
    ]
    call, result = json.loads(write_messages(turns))
    assert call["toolExecutionRequests"] == [{"id": "c1", "name": "lift", "arguments": '{"floor":3}'}]
    assert result["toolName"] == "lift"
