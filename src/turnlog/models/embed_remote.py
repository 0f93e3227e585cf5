"""An embedding model behind an OpenAI-compatible endpoint."""

from collections.abc import Sequence

import numpy as np

from turnlog.models.embed_base import EmbeddingFailed, Purpose, Vectors
from turnlog.models.endpoint import connect_endpoint


class RemoteModel:
    def __init__(self, name: str, url: str, api_key: str | None) -> None:
        self._name = name
        self._client = connect_endpoint(url, api_key, timeout=60, retries=1)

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
