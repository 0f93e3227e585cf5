"""A client for any OpenAI-compatible chat endpoint, bounded in concurrency, time and retries."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeVar

import msgspec

from turnlog.errors import Invalid
from turnlog.models.endpoint import connect_endpoint
from turnlog.models.llm_replies import Completion, JsonReply, Unusable, Usage, find_json, read_completion
from turnlog.settings import Settings

if TYPE_CHECKING:
    import openai

T = TypeVar("T")

ATTEMPTS = 3
# Reasoning counts towards this, so it is far above what any answer needs.
REPLY_TOKENS = 4096
# Asked to wait longer than this, a call fails instead of holding on to its work.
PATIENCE_SECONDS = 120.0


class ModelFailed(Exception):
    """Names the cause, and holds no text that was sent or received."""


@dataclass(slots=True)
class _Retry(Exception):
    cause: str


class LanguageModel:
    """`instructions` become the system message. `data`, which holds what users said, is sent as JSON."""

    def __init__(self, settings: Settings, record: Callable[[Usage], Awaitable[None]] | None = None) -> None:
        if not settings.llm_url or not settings.llm_model:
            raise Invalid("A language model needs both TURNLOG_LLM_URL and TURNLOG_LLM_MODEL.")
        if not settings.llm_url.startswith(("http://", "https://")):
            raise Invalid("TURNLOG_LLM_URL must start with http:// or https://.")
        self.name = settings.llm_model
        self._settings = settings
        self._record = record
        self._slots = asyncio.Semaphore(settings.llm_concurrency)
        self._resume_at = 0.0
        self._refused: set[str] = set()
        self._client: openai.AsyncOpenAI | None = None
        self._connecting = asyncio.Lock()

    @classmethod
    def configured(cls, settings: Settings, record: Callable[[Usage], Awaitable[None]] | None = None) -> Self | None:
        return cls(settings, record) if settings.llm_url or settings.llm_model else None

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    async def text(self, instructions: str, data: object) -> Completion:
        """A reply that is not empty. It may have been cut off."""
        return await self._ask(instructions, data, {}, lambda completion: completion)

    async def json(self, instructions: str, data: object, schema: dict[str, Any], read: Callable[[JsonReply], T]) -> T:
        """What `read` makes of the JSON in the reply. If it raises `Unusable`, the model is asked again.

        Not every endpoint enforces `schema`, so `instructions` should describe the form too.
        """
        form = {"response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}}
        return await self._ask(instructions, data, form, lambda completion: read(find_json(completion.text)))

    async def _ask(self, instructions: str, data: object, form: dict[str, Any], read: Callable[[Completion], T]) -> T:
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": msgspec.json.encode(data).decode()},
        ]
        for attempt in range(ATTEMPTS):
            if attempt:
                await asyncio.sleep(self._settings.retry_seconds * attempt / 2)
            # At temperature 0 a second attempt would only repeat the first.
            options = {"temperature": 0.3 * attempt, "max_tokens": REPLY_TOKENS} | form
            try:
                completion = await self._call(messages, options)
                if self._record:
                    await self._record(completion.usage)
                if not completion.text:
                    raise Unusable("is empty")
                return read(completion)
            except _Retry as retry:
                cause = retry.cause
            except Unusable as problem:
                cause = f"its reply {problem}"
        raise ModelFailed(f"The language model failed {ATTEMPTS} times: {cause}.")

    async def _call(self, messages: list[Any], options: dict[str, Any]) -> Completion:
        async with self._connecting:
            # Importing the library takes a second, which requests must not wait for.
            client = self._client = self._client or await asyncio.to_thread(connect_llm, self._settings)
        import openai

        async with self._slots:
            while True:
                await self._wait_out_rate_limit()
                sent = self._accepted(options)
                try:
                    # The client's timeout is per read, which a reply that trickles in would never reach.
                    async with asyncio.timeout(self._settings.llm_timeout_seconds):
                        response = await client.chat.completions.with_raw_response.create(
                            model=self.name,
                            messages=messages,
                            **sent,
                        )
                    return read_completion(response.content)
                except (TimeoutError, openai.APITimeoutError):
                    raise _Retry("it did not answer within TURNLOG_LLM_TIMEOUT_SECONDS") from None
                except openai.APIConnectionError:
                    raise _Retry("it cannot be reached; check TURNLOG_LLM_URL") from None
                except openai.APIStatusError as error:
                    refused = {name for name in sent if name in error.message}
                    if error.status_code not in (400, 422) or not refused:
                        raise self._explain(error) from None
                    self._refused |= refused

    def _accepted(self, options: dict[str, Any]) -> dict[str, Any]:
        """Endpoints differ in the options they take, and name the one that they refuse."""
        if "max_tokens" in self._refused:
            options = options | {"max_completion_tokens": REPLY_TOKENS}
        return {name: value for name, value in options.items() if name not in self._refused}

    def _explain(self, error: "openai.APIStatusError") -> Exception:
        status = error.status_code
        asked = error.response.headers.get("retry-after", "")
        pause = float(asked) if re.fullmatch(r"[0-9]{1,5}(\.[0-9]+)?", asked) else None
        if pause is not None or status == 429:
            self._resume_at = max(self._resume_at, time.monotonic() + (pause or self._settings.retry_seconds))
        if status in (408, 409, 429) or status >= 500:
            return _Retry(f"it answered HTTP {status}")
        advice = {
            400: "its context must hold 8,192 tokens",
            401: "check TURNLOG_LLM_API_KEY",
            403: "check TURNLOG_LLM_API_KEY",
        }.get(status, "check TURNLOG_LLM_URL and TURNLOG_LLM_MODEL")
        return ModelFailed(f"The language model answered HTTP {status}: {advice}.")

    async def _wait_out_rate_limit(self) -> None:
        while (pause := self._resume_at - time.monotonic()) > 0:
            if pause > PATIENCE_SECONDS:
                raise ModelFailed(f"The language model's rate limit holds for {pause:.0f} more seconds.")
            await asyncio.sleep(pause)


def connect_llm(settings: Settings) -> "openai.AsyncOpenAI":
    import openai.resources.chat  # noqa: F401 - else the first call would import it, on the event loop

    # A rate limit must pause every call, and the client's own retries pause only one.
    return connect_endpoint(settings.llm_url, settings.llm_api_key, timeout=settings.llm_timeout_seconds, retries=0)
