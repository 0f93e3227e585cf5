"""Left to its defaults, Turnlog keeps everything and sends it nowhere."""

from tests.deployment import idle
from tests.scripted_model import ScriptedModel
from tests.views.support import define
from turnlog import Turn
from turnlog.settings import Settings


async def test_nothing_expires_and_an_endpoint_meant_for_another_program_gets_no_text(deployment, monkeypatch):
    with ScriptedModel("Unasked.") as model:
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        monkeypatch.setenv("OPENAI_API_KEY", "another program's")
        turnlog = await deployment.start(embedding_model=Settings().embedding_model)
        view = await define(turnlog, "ownerId")
        await turnlog.append("s", [Turn("user", "I live in Oslo."), Turn("assistant", "Noted.")] * 50, owner_id="ana")
        await turnlog.upsert_memory("m", "Likes tea.", owner_id="ana")
        await idle(turnlog)
        context = await turnlog.context("s", window=1, recall=True, query="tea", summary_view_id=view)
    assert all([context.summary, context.briefing, context.memories])
    assert model.calls == []
    assert len((await turnlog.get_session("s", include_summarised_events=True)).events) == 100
    deadlines = " UNION ".join(f"SELECT expires_at FROM {deployment.name}.{name}" for name in ("sessions", "memories"))
    assert [row["expires_at"] for row in await deployment.sql(deadlines)] == [None]
