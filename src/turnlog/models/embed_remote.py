"""An embedding model behind an OpenAI-compatible endpoint."""

from collections.abc import Sequence

import numpy as np

from turnlog.models.embed_base import EmbeddingFailed, Purpose, Vectors


class RemoteModel:
    def __init__(self, name: str, url: str, api_key: str | None) -> None:
        import openai

        self._name = name
        self._client = openai.AsyncOpenAI(
            base_url=url,
            # Without a key the client would send OPENAI_API_KEY, which was not meant for this endpoint.
            api_key=api_key or "none",
            timeout=60,
            max_retries=1,
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
        )

    async def embed(self, texts: Sequence[str], purpose: Purpose, *, background: bool) -> Vectors:
        import openai

        # The messages of these errors may quote the input, so only their kind is passed on.
        try:
            reply = await self._client.embeddings.create(model=self._name, input=list(texts), encoding_format="float")
            return np.array([item.embedding for item in sorted(reply.data, key=lambda item: item.index)], np.float32)
        except openai.APIStatusError as error:
            raise EmbeddingFailed(f"The embedding endpoint answered {error.status_code}.") from None
        except openai.APIConnectionError:
            raise EmbeddingFailed("The embedding endpoint did not answer.") from None
        except (openai.APIError, AttributeError, TypeError, ValueError):
            raise EmbeddingFailed("The embedding endpoint's reply is not a list of embeddings.") from None

    async def close(self) -> None:
        await self._client.close()
