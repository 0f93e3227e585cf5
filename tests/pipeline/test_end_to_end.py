import pytest

from tests.deployment import idle
from turnlog import Turn


async def test_a_long_session_is_a_summary_and_its_last_turns(turnlog, deployment):
    turns = [Turn(("user", "assistant")[n % 2], f"Parcel {n} went to Depot {n % 7}.") for n in range(300)]
    for start in range(0, 300, 20):
        await turnlog.append("long", turns[start : start + 20], owner_id="ann")
    await idle(turnlog)

    context = await turnlog.context("long")
    assert "Parcel" in context.summary
    assert [message["content"] for message in context.messages[1:]] == [turn.content for turn in turns[200:]]
    assert (context.shown_turns, context.omitted_turns) == (100, 0)

    await deployment.assert_survives_replay(turnlog)
    assert await turnlog.context("long") == context


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_the_demo_shows_a_summary_a_memory_and_an_equal_digest(deployment):
    code, out, err = await deployment.command("demo", postgres=None, embedding_model=None)
    assert code == 0, err
    assert "<summary" in out
    assert '<fact date="2026-04-11">I am allergic to shellfish.</fact>' in out
    assert "I love shellfish" not in out  # another owner's
    assert "The digest is the same." in out
