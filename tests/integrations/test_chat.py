import asyncio
import sys

from tests.deployment import idle
from tests.scripted_model import Http, ScriptedModel

HOSTILE = "[red]x[/red] \x1b]0;title\x07 \x1b[2J \x9b2J"


async def chat(deployment, model, lines, *arguments, **options):
    command = [sys.executable, "-m", "turnlog", "chat", "--llm-url", model.url, "--llm-model", "scripted", *arguments]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    environment = deployment.environment(**options) | {"OPENAI_API_KEY": "for-another-endpoint"}
    process = await asyncio.create_subprocess_exec(*command, env=environment, **pipes)
    out, err = await process.communicate("\n".join(lines).encode())
    return process.returncode, out.decode(), err.decode()


async def test_a_chat_shows_what_it_recalls_and_shows_text_as_text(deployment, turnlog):
    await turnlog.append_turn("earlier", "user", f"My password hint is {HOSTILE}", owner_id="ada")
    await idle(turnlog)
    lines = [
        "I am allergic to peanuts.",
        "",
        "Thanks",
        "/new",
        "What am I allergic to?",
        "My password hint?",
        "/quit",
        "No",
    ]
    with ScriptedModel("Noted.", "Welcome.", "Peanuts.", HOSTILE) as model:
        code, out, err = await chat(deployment, model, lines, "--owner=ada", "--session=first", "--system=Be brief")
    assert code == 0, err
    sent = [[message["content"] for message in call.body["messages"]] for call in model.calls]
    assert len(sent) == 4
    assert sent[1] == ["Be brief", "I am allergic to peanuts.", "Noted.", "Thanks"]
    assert "peanuts" in sent[2][1]
    assert "Thanks" not in sent[2]
    assert "for-another-endpoint" not in str(model.calls[0].headers)

    assert out.startswith("Noted.\n\nWelcome.\n\nPeanuts.\n\n[red]x[/red]")
    recalled = "\n".join(line for line in err.splitlines() if line.startswith("  recalled"))
    assert "peanuts" in recalled
    assert "[red]x[/red]" in recalled
    assert not set("\x1b\x07\x9b") & set(out + err)
    assert [turn.text for turn in (await turnlog.get_session("first")).events] == [*sent[1][1:], "Welcome."]


async def test_over_http_a_failed_answer_stores_nothing(deployment, turnlog, http):
    with ScriptedModel("Hello.", Http(400, {"error": {"message": "no such model"}})) as model:
        code, out, err = await chat(
            deployment, model, ["Hi", "Again"], "--session=s", url=deployment.url, postgres=None
        )
    assert (code, out) == (1, "Hello.\n\n")
    assert "no such model" in err
    assert "Traceback" not in err
    assert [turn.text for turn in (await turnlog.get_session("s")).events] == ["Hi", "Hello."]
