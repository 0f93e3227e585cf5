import json

from click.testing import CliRunner

from benchmarks.writing import summaries
from benchmarks.writing.__main__ import main
from benchmarks.writing.chats import Owner
from tests.scripted_model import ScriptedModel
from tests.writing.material import chat


def test_every_local_fact_of_the_chats_has_a_label(tmp_path):
    result = CliRunner().invoke(main, ["--unlabelled", str(tmp_path / "facts.jsonl")])
    assert result.exit_code == 0
    assert "Chats, Spanish" in result.output
    assert (tmp_path / "facts.jsonl").read_text() == ""


def test_a_users_model_is_measured_by_their_labels(tmp_path):
    labels = tmp_path / "labels.jsonl"
    with ScriptedModel([{"turns": [1], "text": "I work at Finch Logistics as a backend engineer."}]) as model:
        runner = CliRunner(env={"TURNLOG_LLM_URL": model.url, "TURNLOG_LLM_MODEL": "mine"})
        runner.invoke(main, ["--llm", "--unlabelled", str(labels)])
        labels.write_text(json.dumps(json.loads(labels.read_text().splitlines()[0]) | {"good": True}))
        assert "1/1 (100%)" in runner.invoke(main, ["--llm", "--labels", str(labels)]).output


async def test_scattered_words_do_not_count_as_an_answer():
    turns = chat("I own a red kayak.", *["So."] * (summaries.STRETCH_TURNS - 1))
    owner = Owner({"s": turns}, [{"answer": "A red kayak", "evidence": [turns[0].event_id]}])

    async def kept(summary):
        async def summarize(previous, step):
            return summary

        return (await summaries.measure([owner], summarize))["summary"]

    assert await kept("She has red kayaks.") == 1
    assert await kept("A red car. A dog. A cat. A kayak.") == 0
