"""Loads under which background work matters: lasting appends, its own rates, and a mix like a real chat's."""

import asyncio
import itertools
import time
from collections.abc import Awaitable

from benchmarks.speed import chats
from benchmarks.speed.contenders import CONTENDERS, in_process_name
from benchmarks.speed.load import Figure, closed_loop, each, open_loop
from benchmarks.speed.stage import Stage, until_done
from turnlog.processors.pace import BURST_SECONDS

_P99_LIMIT_MS = 50
_STEP, _MISSES_IN_A_ROW = 1.3, 2
_CHATS = 200
_JOBS = {"summarize": "Summaries", "extract": "Facts", "embed-turns": "Embedding"}


async def lasting_appends(stage: Stage, log: str) -> dict[str, Figure]:
    """Once a load has outlasted a burst, background work takes its share."""
    async with CONTENDERS[in_process_name(log)](stage) as contender:
        await closed_loop(lambda number: contender.append(number, 1), BURST_SECONDS * min(stage.scale, 1))
        lasting = await closed_loop(lambda number: contender.append(number, 1), 2 * stage.seconds)
    return {f"Append one turn, after {BURST_SECONDS} s of the same": lasting}


async def background(stage: Stage, log: str) -> dict[str, Figure]:
    """All jobs start together on a backlog, and share one worker."""
    count = stage.sized(20_000)
    async with stage.fresh(log) as instance:
        await instance.command("import", chats.write_history(stage.folder / "history.jsonl", count))
        async with instance.serve() as server:
            start = time.perf_counter()

            async def seconds_until_done(*kinds: str) -> float:
                await until_done(server, *kinds)
                return time.perf_counter() - start

            times = await asyncio.gather(*map(seconds_until_done, _JOBS))
            return {
                **{f"{name}, turns": Figure(count / took) for name, took in zip(_JOBS.values(), times, strict=True)},
                f"Catching up on {count:,} turns": Figure(await seconds_until_done(), " s"),
            }


async def mixed(stage: Stage, log: str) -> dict[str, Figure]:
    work = f"Chat exchanges with p99 under {_P99_LIMIT_MS} ms"
    return {
        work: await _highest_rate(stage, log, 15),
        f"{work}, embedding off": await _highest_rate(stage, log, 50, embedding_model="off"),
    }


async def _highest_rate(stage: Stage, log: str, rate: int, **settings: str) -> Figure:
    """An exchange is a context with recall, then two turns appended, over HTTP. Its latency is that of both."""
    async with stage.fresh(log, **settings) as instance, instance.serve() as server:

        def append(number: int, count: int) -> Awaitable[bytes]:
            turns = [{"role": role, "content": text} for role, text in chats.turns(number, count)]
            body = {"ownerId": chats.owner(number % _CHATS), "events": turns}
            return server.http.send("POST", f"{server.store}/sessions/chat-{number % (2 * _CHATS)}/events", body)

        questions = itertools.count()

        async def exchange(number: int) -> None:
            body = {"recall": True, "query": chats.question(next(questions)), "window": 10}
            await server.http.send("POST", f"{server.store}/sessions/chat-{number % _CHATS}/context", body)
            await append(number % _CHATS, 2)

        await each(lambda number: append(number, 20), range(2 * _CHATS))  # two sessions an owner
        await each(exchange, range(5 * _CHATS))
        best, misses = Figure(0), 0
        while misses < _MISSES_IN_A_ROW:
            await until_done(server)
            figure = await open_loop(exchange, rate, 3 * stage.seconds)
            best, misses = (figure, 0) if figure.p99 and figure.p99 < _P99_LIMIT_MS else (best, misses + 1)
            rate = round(rate * _STEP)
        return best
