import asyncio
import time

import pytest

from tests.scripted_model import CutOff, Http, ScriptedModel
from turnlog.errors import Invalid
from turnlog.models.llm import ATTEMPTS, LanguageModel, ModelFailed
from turnlog.settings import Settings


@pytest.fixture
def endpoint():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture
async def connect(endpoint):
    models = []

    def make(record=None, **settings):
        models.append(LanguageModel(Settings(**endpoint.settings | settings), record))
        return models[-1]

    yield make
    for model in models:
        await model.close()


async def ask(model):
    return await model.json("Answer.", {"said": "a secret"}, {"type": "object"}, lambda reply: reply)


@pytest.mark.parametrize(
    "reply",
    [
        '{"a": [{"b": 1}]}',
        '```json\n{"a": [{"b": 1}]}\n```',
        'Sure [1], here is {your} answer:\n{"a": [{"b": 1}]}\nAnything {else}?',
        '<think>Perhaps {"a": []}</think>{"a": [{"b": 1}]}',
    ],
)
async def test_json_is_found_wherever_it_is(endpoint, connect, reply):
    endpoint.script(reply)
    found = await ask(connect())
    assert (found.value, found.cut_off, len(endpoint.calls)) == ({"a": [{"b": 1}]}, False, 1)


async def test_json_that_was_cut_off_gives_its_whole_parts(endpoint, connect):
    endpoint.script(CutOff('{"a": [{"b": 1}, {"b": 2'))
    found = await ask(connect())
    assert (found.value, found.cut_off) == ({"a": [{"b": 1}]}, True)


async def test_what_postgres_cannot_store_is_replaced(endpoint, connect):
    endpoint.script("a\0b\ud800c", r'{"a": "x\u0000y\ud83dz"}')
    model = connect()
    assert (await model.text("Answer.", "")).text == "a\ufffdb\ufffdc"
    assert (await ask(model)).value == {"a": "x\ufffdy\ufffdz"}


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot, a secret.",
        CutOff('{"a": [{"b'),
        '{"a":' * 5000,
        Http(200, {"choices": []}),
        Http(200, "<html>"),
        Http(503),
    ],
    ids=["empty", "prose", "cut off", "deep", "no choice", "no completion", "down"],
)
async def test_a_useless_reply_is_retried_and_then_fails_without_quoting_it(endpoint, connect, reply):
    endpoint.script(reply)
    with pytest.raises(ModelFailed) as failure:
        await ask(connect())
    assert len(endpoint.calls) == ATTEMPTS
    assert "secret" not in str(failure.value)


async def test_every_answered_call_is_counted(endpoint, connect):
    used = []

    async def record(usage):
        used.append((usage.prompt_tokens, usage.completion_tokens))

    endpoint.script("no JSON", Http(500), {})
    await ask(connect(record))
    assert used == [(100, 10), (100, 10)]


async def test_a_wrong_key_is_named_and_not_retried(endpoint, connect):
    endpoint.script(Http(401))
    with pytest.raises(ModelFailed, match="TURNLOG_LLM_API_KEY"):
        await ask(connect(llm_api_key="wrong"))
    assert [call.headers["authorization"] for call in endpoint.calls] == ["Bearer wrong"]


async def test_a_key_meant_for_another_endpoint_is_not_sent(endpoint, connect, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-other")
    endpoint.script({})
    await ask(connect())
    assert "sk-other" not in str(endpoint.calls[0].headers)


async def test_a_redirect_is_not_followed(endpoint, connect):
    with ScriptedModel({}) as elsewhere:
        endpoint.script(Http(307, headers={"Location": f"{elsewhere.url}/chat/completions"}))
        with pytest.raises(ModelFailed, match="307"):
            await ask(connect())
    assert elsewhere.calls == []


async def test_a_rate_limit_pauses_every_call(endpoint, connect):
    arrivals = []
    endpoint.script(Http(429, headers={"Retry-After": "0.3"}), lambda _: arrivals.append(time.monotonic()) or {})
    model = connect(llm_concurrency=1)
    started = time.monotonic()
    await asyncio.gather(ask(model), ask(model))
    assert min(arrivals) - started >= 0.3


async def test_a_long_rate_limit_fails_calls_without_sending_them(endpoint, connect):
    endpoint.script(Http(429, headers={"Retry-After": "3600"}))
    model = connect()
    for _ in range(2):
        with pytest.raises(ModelFailed, match="rate limit"):
            await ask(model)
    assert len(endpoint.calls) == 1


async def test_concurrency_is_bounded(endpoint, connect):
    endpoint.script(lambda _: time.sleep(0.05) or {})
    model = connect(llm_concurrency=2)
    await asyncio.gather(*(ask(model) for _ in range(8)))
    assert endpoint.most_at_once <= 2


async def test_a_silent_model_times_out(endpoint, connect):
    endpoint.hold()
    with pytest.raises(ModelFailed, match="TURNLOG_LLM_TIMEOUT_SECONDS"):
        await ask(connect(llm_timeout_seconds=0.05))


async def test_options_that_the_endpoint_refuses_are_left_out_from_then_on(endpoint, connect):
    def picky(call):
        refused = [name for name in ("max_tokens", "temperature", "response_format") if name in call.body]
        return Http(400, {"error": {"message": f"Unsupported parameter: '{refused[0]}'"}}) if refused else {}

    endpoint.script(picky)
    model = connect()
    await ask(model)
    await ask(model)
    assert len(endpoint.calls) == 5
    assert set(endpoint.calls[-1].body) == {"model", "messages", "max_completion_tokens"}


def test_half_a_configuration_is_refused():
    assert LanguageModel.configured(Settings()) is None
    with pytest.raises(Invalid, match="TURNLOG_LLM_URL"):
        LanguageModel.configured(Settings(llm_model="some-model"))
