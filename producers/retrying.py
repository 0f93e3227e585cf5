"""Rides out a short outage, for writes that their idempotency keys make safe to repeat."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from turnlog.errors import CHECK_THE_SERVERS, Overloaded, Unavailable

Result = TypeVar("Result")

_LONGEST_PAUSE = 2.0
_log = logging.getLogger(__name__)


async def patiently(attempt: Callable[[], Awaitable[Result]], seconds: float | None = 60) -> Result:
    """Try until `seconds` have passed, or for ever."""
    cause, pause, told = CHECK_THE_SERVERS, 0.05, time.monotonic()
    try:
        async with asyncio.timeout(seconds):
            while True:
                try:
                    return await attempt()
                except (Unavailable, Overloaded) as error:
                    cause = error.detail
                if seconds is None and time.monotonic() - told > 10:
                    _log.warning("Still trying. %s", cause)
                    told = time.monotonic()
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
    except TimeoutError:
        raise Unavailable(f"No answer within {seconds:g} s. {cause}") from None
