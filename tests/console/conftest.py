"""The console in headless Chromium, against a real server. Which log it has makes no difference to the page."""

from urllib.parse import urlencode

import pytest
from playwright.async_api import async_playwright, expect

from tests.console.browser import FLAGS, MISSING, find_chromium
from tests.deployment import API_KEY

expect.set_options(timeout=30_000)


@pytest.fixture
def log_kind():
    return "postgres"


@pytest.fixture(scope="package")
async def browser():
    if not (chromium := find_chromium()):
        pytest.fail(MISSING, pytrace=False)
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=chromium, args=FLAGS) as launched,
    ):
        yield launched


class Console:
    def __init__(self, page, url):
        self.page, self.url = page, url

    async def sign_in(self, key=API_KEY):
        await self.page.get_by_label("API key").fill(key)
        await self.click("Open the console")

    async def go(self, screen, **fields):
        await self.page.goto(f"{self.url}#/{screen}?{urlencode(fields)}")
        await self.page.reload()  # so that nothing of the screen before is left to be mistaken for this one

    async def follow(self, name):
        await self.page.get_by_role("link", name=name, exact=True).last.click()

    async def click(self, name):
        await self.page.get_by_role("button", name=name, exact=True).click()

    async def sees(self, *texts):
        for text in texts:
            await expect(self.page.locator("body")).to_contain_text(text)

    async def settled(self):
        await expect(self.page.locator("main")).to_be_visible()
        await expect(self.page.locator("[aria-busy]")).to_have_count(0)

    def card(self, title):
        return self.page.locator(".card", has=self.page.get_by_role("heading", name=title, exact=True))


@pytest.fixture
async def console(browser, deployment, http):
    """The sign-in page. A script error, a breach of the CSP, or a key in a URL fails the test."""
    faults, requested = [], []
    async with await browser.new_context(
        viewport={"width": 1280, "height": 800}, locale="en-US", timezone_id="UTC"
    ) as tab:
        page = await tab.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
        page.on("request", lambda request: requested.append(request.url))
        await page.goto(f"{deployment.url}/console")
        yield Console(page, page.url)
    assert faults == []
    assert [url for url in requested if not url.startswith(deployment.url) or API_KEY in url or "tlk_" in url] == []
