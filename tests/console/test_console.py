import json

import pytest
from playwright.async_api import expect

from tests.console.sample import CHATS, play
from tests.deployment import eventually, idle
from tests.pipeline.test_junk import plant
from tests.scripted_model import Http, ScriptedModel
from turnlog.errors import NotFound

DINNER = CHATS["dinner-plans", "maya", 0]


async def test_a_session_shows_what_the_model_gets(console, turnlog):
    await play(turnlog)
    view = await turnlog.create_view(
        name="Profile", group_by=["ownerId"], output={"format": "TEXT"}, refresh_policy={"mode": "MANUAL"}
    )
    await turnlog.refresh_view(view.view_id)
    await idle(turnlog)
    page = console.page
    await console.sign_in()
    for link in ("Owners", "maya", "dinner-plans"):
        await console.follow(link)

    async def shows(**request):
        wanted = await turnlog.context("dinner-plans", explain=True, **{"recall": True} | request)
        await expect(page.locator(".part .prose")).to_have_text([part.text for part in wanted.parts])
        await expect(page.locator(".part .tokens")).to_have_text([f"{part.tokens} tokens" for part in wanted.parts])
        await expect(page.locator(".total strong")).to_have_text(str(wanted.tokens))
        return wanted

    context = await shows()
    assert [part.kind for part in context.parts] == ["summary", "memories", *["turn"] * len(DINNER)]
    assert json.loads(await page.locator("details .prose").text_content()) == {"messages": context.messages}

    await page.get_by_label("Query").fill("Lisbon")
    assert (await shows(query="Lisbon")).memories != context.memories
    await page.get_by_label("Token budget").fill("30")
    assert (await shows(query="Lisbon", max_tokens=30)).omitted_turns > 0
    await page.get_by_label("Token budget").fill("3")
    await expect(page.get_by_role("alert")).to_contain_text("maxTokens")
    await page.get_by_label("Token budget").fill("")

    await page.get_by_label("Time").fill("1")
    await expect(page.locator(".part .prose")).to_have_text(DINNER[:2])
    await page.get_by_label("Time").press("End")
    await shows(query="Lisbon")
    await page.get_by_label("Briefing").select_option(label="Profile")
    assert (await shows(query="Lisbon", summary_view_id=view.view_id)).parts[0].kind == "briefing"
    await page.get_by_label("Format").select_option("text")
    await expect(page.locator("details .prose")).to_contain_text(f"User: {DINNER[-1]}")


async def test_a_memory_leads_to_its_turns_and_its_past_and_can_be_put_right(console, turnlog):
    await play(turnlog)
    page = console.page
    await console.sign_in()
    await console.follow("Memories")
    await console.sees("Lisbon")
    await expect(page.locator("main")).not_to_contain_text("Porto")
    await page.get_by_role("link", name="Lisbon").click()
    await expect(console.card("Where it came from").locator(".prose")).to_have_text(["I moved to Lisbon last week."])
    await expect(console.card("History").locator(".superseded")).to_contain_text("Porto")
    await console.follow("Show in session")
    await expect(page.locator(".cited .prose")).to_have_text("I moved to Lisbon last week.")
    await page.go_back()

    memory_id = await console.card("Details").locator("code").inner_text()
    await console.click("Correct")
    await turnlog.update_memory(memory_id, text="Changed by someone else.")
    await console.click("Save")
    await expect(page.get_by_role("alert")).to_contain_text("evision")
    await console.click("Cancel")
    await console.sees("Changed by someone else.")
    await console.click("Correct")
    await page.get_by_label("Text").fill("Lives in Almada.")
    await console.click("Save")
    await expect(page.locator(".statement .prose")).to_have_text("Lives in Almada.")

    await console.click("Erase memory")
    await console.click("Cancel")
    assert (await turnlog.get_memory(memory_id)).text == "Lives in Almada."
    await console.click("Erase memory")
    await console.click("Erase")
    await console.sees("Erase owner")
    with pytest.raises(NotFound):
        await turnlog.get_memory(memory_id)

    await console.follow("the-move")
    await console.click("Erase session")
    await console.click("Erase")
    await console.sees("3 sessions")
    await console.follow("jonas")
    await console.click("Erase owner")
    await console.click("Erase")
    await expect(page.locator("tbody .id")).to_have_text(["maya"])


async def test_html_stays_text_and_no_screen_outgrows_a_phone(console, turnlog):
    html = '<img src=x onerror="document.title=1"><script>document.title=2</script></div><b id=planted>&amp;'
    name = f"a/b?c=1&d#e%20+ {html}{'w' * 80}"
    store = turnlog.store(name)
    await store.put_store()
    call = {"id": name, "name": name, "arguments": {"html": html}}
    turns = [
        {"role": "user", "content": [{"text": html}, {"type": "image_url", "image_url": {"url": "http://x.invalid/"}}]},
        {"role": "assistant", "content": html + "w" * 5000, "toolCalls": [call]},
        {"role": "tool", "content": html, "toolCallId": name, "actorId": name},
    ]
    await store.append(name, turns, owner_id=name, store_tools=True)
    await store.upsert_memory(name, html, owner_id=name, topics=[html], attributes={"html": html})
    await idle(turnlog)

    page = console.page
    await page.set_viewport_size({"width": 360, "height": 740})
    await console.sign_in()
    await console.follow("Stores")
    await console.follow(name)
    await console.sees("1 session")
    await page.locator("tbody .id").first.click()
    await console.sees(f"({json.dumps({'html': html}, separators=(',', ':'))})")
    await console.click("Show all")
    await expect(page.locator(".part[data-kind=assistant] .prose").first).to_have_text(turns[1]["content"])

    of_data = ("context", "turns", "sessions", "owners", "owner", "memories", "memory", "stores")
    for screen in (*of_data, "overview", "analytics", "failures"):
        await console.go(screen, store=name, id=name)
        await console.settled()
        if screen in of_data:
            await expect(page.locator("main")).to_contain_text(html)
        assert await page.locator("#planted, main img, main script, [role=alert]").count() == 0, screen
        assert await page.evaluate("() => document.documentElement.scrollWidth") <= 360, screen
        assert "Turnlog" in await page.title()


async def test_each_key_gets_what_it_may_use(console, turnlog):
    await turnlog.append_turn("not-theirs", "user", "hello")
    shop = turnlog.store("shop")
    await shop.put_store()
    await shop.append_turn("theirs", "user", "hello", owner_id="ana")
    await shop.upsert_memory("m", "Likes tea.", owner_id="ana")
    reader, writer = await shop.create_key("read"), await shop.create_key("write")
    page = console.page

    await console.sign_in("wrong")
    await console.sees("The API key is wrong")
    await console.sign_in(reader.key)
    await console.sees("Read-only key", "Background work")
    await expect(page.locator("aside nav a")).to_have_text(["Overview", "Owners", "Sessions", "Memories", "Analytics"])
    for screen, given, text in [("context", "theirs", "hello"), ("owner", "ana", "tea"), ("memory", "m", "directly")]:
        await console.go(screen, id=given)
        await console.sees(text)
        await expect(page.locator("main button")).to_have_count(0)
    await console.go("sessions", store="default")
    await console.sees("The API key is for another store.")

    await console.click("Sign out")
    assert await page.evaluate("() => sessionStorage.length + localStorage.length + document.cookie.length") == 0
    await console.go("memory", id="m")
    await console.sign_in(writer.key)
    await console.sees("Correct")
    await page.reload()
    await console.sees("Read-write key", "Correct")
    await shop.revoke_key(writer.key_id)
    await console.follow("Overview")
    await console.sees("revoked", "Open the console")


async def test_empty_screens_long_lists_and_charts(console, turnlog, deployment):
    page = console.page
    await console.sign_in()
    for menu, text in [("Owners", "No owners"), ("Sessions", "No sessions"), ("Memories", "No memories")]:
        await console.follow(menu)
        await console.sees(text)
    await console.follow("Analytics")
    await console.sees("No turns in this period")
    for given, text in [("nope", "There is no session 'nope'"), ("..", "A browser cannot put the ID")]:
        await console.go("context", id=given)
        await console.sees(text)

    turns = [{"sessionId": f"s{n}", "ownerId": f"o{n:02}", "role": "user", "content": "ok"} for n in range(60)]
    await turnlog.append_many(turns)
    await console.follow("Owners")
    await expect(page.locator("tbody tr")).to_have_count(50)
    await console.click("Show more")
    await expect(page.locator("tbody .id")).to_have_text([turn["ownerId"] for turn in turns])
    await page.get_by_label("Find an owner").fill("o4")
    await expect(page.locator("tbody tr")).to_have_count(10)

    await console.follow("Analytics")
    for period in ("hour", "week", "month", "day"):
        async with page.expect_response(f"**/stats?by={period}*"):
            await page.get_by_label("Period").select_option(period)
        await console.settled()
        await expect(page.locator(".tile strong").first).to_have_text("60")
        assert await console.card("Turns").locator("path.series-0").evaluate("bars => bars.getBBox().height") == 100
    await console.follow("Overview")
    await console.sees("Caught up", "Throughput, in records a second")

    await page.context.set_offline(True)
    await console.sees("The server cannot be reached.")
    await deployment.sql(f"UPDATE {deployment.name}.checkpoints SET halted = 'an unknown type' WHERE partition = 1")
    await page.context.set_offline(False)
    await console.sees("Halted", "an unknown type")


@pytest.fixture
def model():
    with ScriptedModel(Http(400)) as scripted:
        yield scripted


class TestFailures:
    @pytest.fixture
    def options(self, model):
        return model.settings

    async def test_failed_work_is_listed_and_run_again(self, console, turnlog, model, http):
        await turnlog.append_turn("s", "user", "I live in Porto.", owner_id="ana")
        await plant(turnlog, b"not JSON")

        async def failures():
            found = await turnlog.failures()
            return found.work and found.dead_letters and found

        found = await eventually(failures)
        await console.sign_in()
        await console.follow("Failures")
        await console.sees(found.work[0].error, found.dead_letters[0].cause)

        model.script({"facts": []})
        await console.click("Run again")
        await console.sees("1 job will run again.", "No failed work")
        await idle(turnlog)
        await console.follow("Overview")
        await console.sees("100 prompt tokens")
        metrics = (await http.get(console.url.replace("console/", "metrics"))).text
        assert 'turnlog_model_tokens_total{kind="prompt",model="scripted"} 100.0' in metrics
        assert "turnlog_dead_letters 1.0" in metrics
