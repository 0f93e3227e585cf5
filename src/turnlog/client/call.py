"""One call through all its attempts. It does no I/O, so both clients share it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
import tenacity

from turnlog.client.idempotency import deletes_by_id, make_repeatable, only_reads
from turnlog.client.replies import read_reply
from turnlog.client.requests import write_request
from turnlog.errors import NotFound, Overloaded, TurnlogError, Unavailable
from turnlog.wire import codec
from turnlog.wire.base import Request
from turnlog.wire.operation import Operation

# Asked to wait longer than this, a call fails instead.
PATIENCE_SECONDS = 30.0

_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
_backoff = tenacity.wait_exponential(multiplier=0.25, max=8) + tenacity.wait_random(0, 0.25)


class Call:
    def __init__(self, store_id: str, operation: Operation[..., Any], request: Request) -> None:
        self._operation = operation
        self._request: Request = codec.checked(request, operation.request)  # a copy, which keys can be put on
        self._repeatable = make_repeatable(operation, self._request)
        self._may_have_landed = False
        self._retry_after = 0.0
        self.http = write_request(store_id, operation, self._request)

    def policy(self, retries: int) -> dict[str, Any]:
        """The arguments of tenacity's `Retrying` and `AsyncRetrying`."""
        return {
            "retry": tenacity.retry_if_exception(self._may_retry),
            "stop": tenacity.stop_after_attempt(retries + 1),
            "wait": lambda state: max(self._retry_after, _backoff(state)),
            "reraise": True,
        }

    @contextmanager
    def sending(self, server: str) -> Iterator[None]:
        self._retry_after = 0.0
        try:
            yield
        except _NEVER_SENT as error:
            raise self._failed(Unavailable(f"Cannot connect to {server} ({_cause(error)}).")) from error
        except httpx.RequestError as error:
            self._may_have_landed = True
            raise self._failed(Unavailable(f"No answer from {server} ({_cause(error)}).")) from error

    def read(self, response: httpx.Response) -> Any:
        try:
            return read_reply(self._operation, response)
        except NotFound:
            if self._may_have_landed and deletes_by_id(self._operation) and self._operation.status == 204:
                return None  # the attempt whose answer was lost did it
            raise
        except (Overloaded, Unavailable) as error:
            self._may_have_landed |= isinstance(error, Unavailable)
            self._retry_after = _seconds(response.headers.get("retry-after", ""))
            raise self._failed(error) from None

    def _may_retry(self, error: BaseException) -> bool:
        harmless = self._repeatable or not self._may_have_landed
        return isinstance(error, Overloaded | Unavailable) and harmless and self._retry_after <= PATIENCE_SECONDS

    def _failed(self, error: TurnlogError) -> TurnlogError:
        """Once a write may have landed, no later refusal can mean that nothing was done."""
        if only_reads(self._operation) or not self._may_have_landed:
            return error
        unknown = "The outcome is unknown"
        failure = Unavailable(error.detail if unknown in error.detail else f"{error.detail} {unknown}.")
        if key := getattr(self._request, "idempotency_key", None):
            failure.extra["idempotencyKey"] = key
        return failure


def _cause(error: Exception) -> str:
    return str(error).rstrip(".") or type(error).__name__


def _seconds(retry_after: str) -> float:
    """The header holds seconds or a date (RFC 9110)."""
    with suppress(ValueError):
        if retry_after.isdecimal():
            return float(retry_after)
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0.0
