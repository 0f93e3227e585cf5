"""Drives a call with many clients, and times it."""

import asyncio
import itertools
import random
import time
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

import numpy as np

CLIENTS = 32

# Gets a running number, from which it picks its session and its text.
Call = Callable[[int], Awaitable[object]]


class Figure(NamedTuple):
    """A rate, or any other amount; with latencies in milliseconds if single calls were timed."""

    value: float
    unit: str = "/s"
    p50: float | None = None
    p99: float | None = None


async def closed_loop(call: Call, seconds: float, *, clients: int = CLIENTS, per_call: int = 1) -> Figure:
    """Each client calls again as soon as it has an answer. A warm-up of a quarter of the time is not counted."""
    numbers = itertools.count()

    async def client(until: float, latencies: list[float]) -> None:
        while (start := time.perf_counter()) < until:
            await call(next(numbers))
            latencies.append(time.perf_counter() - start)

    for length in (seconds / 4, seconds):
        latencies: list[float] = []
        start = time.perf_counter()
        await asyncio.gather(*(client(start + length, latencies) for _ in range(clients)))
    return _figure(latencies, len(latencies) * per_call / (time.perf_counter() - start))


async def open_loop(call: Call, rate: float, seconds: float) -> Figure:
    """Calls arrive at random whether or not others were answered. Latency counts from when a call was due."""
    latencies: list[float] = []
    arrivals = random.Random(0)

    async def arrive(number: int, due: float) -> None:
        await call(number)
        latencies.append(time.perf_counter() - due)

    async with asyncio.TaskGroup() as tasks:
        due = time.perf_counter()
        for _ in range(int(rate * seconds)):
            due += arrivals.expovariate(rate)
            await asyncio.sleep(due - time.perf_counter())
            tasks.create_task(arrive(arrivals.randrange(2**30), due))
    return _figure(latencies, rate)


async def each(call: Call, numbers: Iterable[int]) -> None:
    """Make each call once, untimed."""
    waiting = iter(numbers)

    async def client() -> None:
        for number in waiting:
            await call(number)

    await asyncio.gather(*(client() for _ in range(CLIENTS)))


async def seconds_for(work: Awaitable[object]) -> float:
    start = time.perf_counter()
    await work
    return time.perf_counter() - start


def _figure(latencies: list[float], rate: float) -> Figure:
    p50, p99 = np.percentile(latencies, [50, 99]) * 1000
    return Figure(rate, "/s", float(p50), float(p99))
