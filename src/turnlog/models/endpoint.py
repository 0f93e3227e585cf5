"""The client of an OpenAI-compatible endpoint. The library is slow to import, so that waits until one is needed."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import openai


def connect_endpoint(url: str | None, api_key: str | None, *, timeout: float, retries: int) -> "openai.AsyncOpenAI":
    import openai

    return openai.AsyncOpenAI(
        base_url=url,
        # Without a key the client would send OPENAI_API_KEY, which was not meant for this endpoint.
        api_key=api_key or "none",
        timeout=timeout,
        max_retries=retries,
        http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
    )
