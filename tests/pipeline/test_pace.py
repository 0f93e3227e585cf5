from types import SimpleNamespace

import pytest

from turnlog.processors import pace


class Clock:
    """Time passes only in the background's pauses and steps. Requests take `load` of each millisecond."""

    def __init__(self):
        self.now, self.load = 1000.0, 0.0

    async def sleep(self, seconds):
        for _ in range(round(seconds * 1000) or bool(seconds)):
            with self.pace:
                self.now += self.load / 1000
            self.now += (1 - self.load) / 1000

    async def background_share(self, load, seconds):
        self.load, until, steps = load, self.now + seconds, 0
        while self.now < until:
            await self.pace.give_way()
            await self.sleep(0.002)
            steps += 1
        return steps * 0.002 / seconds


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(pace, "asyncio", SimpleNamespace(sleep=clock.sleep))
    clock.pace = pace.Pace()
    return clock


async def test_background_work_lags_a_burst_but_not_a_lasting_load(clock):
    assert await clock.background_share(0.5, 5) > 0.99
    assert 0 < await clock.background_share(1, pace.BURST_SECONDS) < 0.03
    assert 0.45 < await clock.background_share(1, 20) < 0.55
    assert await clock.background_share(0, 5) > 0.95
    assert await clock.background_share(1, 10) < 0.04
