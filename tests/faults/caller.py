"""Sends requests to any of several servers, and tries again as a careful client would."""

import asyncio
from collections import Counter
from typing import Any, NamedTuple

import aiohttp
import orjson

from tests.deployment import API_KEY


class Reply(NamedTuple):
    """`status` is None if no attempt was answered. `doubtful` means that some attempt's outcome is unknown."""

    status: int | None
    body: Any
    doubtful: bool


class Caller:
    def __init__(self, urls, surprises):
        self.answers = Counter()
        self._urls, self._surprises = urls, surprises

    async def __aenter__(self):
        self._http = aiohttp.ClientSession(
            headers={"authorization": f"Bearer {API_KEY}", "content-type": "application/json"},
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(total=6),
        )
        return self

    async def __aexit__(self, *error):
        await self._http.close()

    async def call(self, random, method, path, body=None, *, expect, retry=True):
        """An answer that is neither expected nor a plea to try again is noted as a surprise."""
        data, doubtful, pause = None if body is None else orjson.dumps(body), False, 0.05
        while True:
            url = f"{random.choice(self._urls)}/api/v1/stores/{path}"
            status, content = await self._attempt(method, url, data)
            self.answers[status or "none"] += 1
            if status in expect:
                return Reply(status, orjson.loads(content) if content else None, doubtful)
            if status not in (None, 429, 503):
                self._surprises.append(f"{method} {path} was answered {status}: {content[:200].decode()}")
                return Reply(None, None, True)
            doubtful |= status != 429
            if not retry:
                return Reply(None, None, doubtful)
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, 0.4)

    async def _attempt(self, method, url, data):
        try:
            async with self._http.request(method, url, data=data) as response:
                if response.status in (429, 503) and "retry-after" not in response.headers:
                    self._surprises.append(f"{method} {url} was answered {response.status} without Retry-After")
                return response.status, await response.read()
        except (aiohttp.ClientError, TimeoutError):
            return None, None
