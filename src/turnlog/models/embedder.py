"""Turns text into unit vectors with the configured model, which is loaded when first needed."""

import asyncio
import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import Future

import numpy as np

from turnlog.events.keys import hashed
from turnlog.models.embed_base import EmbeddingFailed, EmbeddingModel, Purpose, Vectors
from turnlog.models.embed_local import LocalModel, folder_version
from turnlog.models.embed_remote import RemoteModel
from turnlog.resources import Resources
from turnlog.settings import Settings

logger = logging.getLogger(__name__)

# About 256 tokens in any script. Keyword search covers the rest of a longer text.
TEXT_BYTES = 1200
# A request goes on without the model after this long.
_PATIENCE_SECONDS = 2.0
_REST_SECONDS = 15.0
_QUERIES_KEPT = 256
# How far above the usual a cosine with unrelated text can be by chance.
_CHANCE = 0.22

# Pairs of sentences about nothing in particular: first those in English, then one pair a language.
_ENGLISH = 8
_UNRELATED = (
    ("The train to the airport leaves every twenty minutes.", "Add two eggs and stir until smooth."),
    ("This function returns a sorted copy of the list.", "My brother plays the trumpet in a band."),
    ("I think we should paint the fence on Saturday.", "Copper conducts heat better than steel."),
    ("Glaciers carve deep valleys over thousands of years.", "The committee postponed its vote until the spring."),
    ("Los glaciares forman valles durante miles de años.", "El comité aplazó la votación hasta la primavera."),
    ("Les glaciers creusent des vallées pendant des siècles.", "Le comité a reporté son vote au printemps."),
    ("Gletscher formen über Jahrtausende tiefe Täler.", "Der Ausschuss hat die Abstimmung verschoben."),
    ("As geleiras formam vales ao longo dos séculos.", "A comissão adiou a votação para a primavera."),
    ("I ghiacciai scavano valli nel corso dei secoli.", "Il comitato ha rinviato il voto alla primavera."),
    ("Ледники веками прорезают глубокие долины.", "Комитет отложил голосование до весны."),
    ("冰川在几千年里形成了很深的山谷。", "委员会把投票推迟到了明年春天。"),
    ("氷河は長い年月をかけて谷を作ります。", "委員会は投票を春まで延期しました。"),
    ("빙하는 오랜 세월에 걸쳐 계곡을 만듭니다.", "위원회는 투표를 봄까지 연기했습니다."),
    ("تنحت الأنهار الجليدية وديانا عميقة.", "أجلت اللجنة التصويت حتى الربيع."),
    ("हिमनद गहरी घाटियाँ बनाते हैं।", "समिति ने मतदान टाल दिया।"),
)


class Embedder:
    """`key` names the vector space, and is None when embedding is off."""

    def __init__(self, resources: Resources) -> None:
        self._settings = settings = resources.settings
        self.name = settings.embedding_model
        self.key = model_key(settings)
        self.error: str | None = None
        self._model: EmbeddingModel | None = None
        self._loading: asyncio.Task[None] | None = None
        self._patient_until = self._failed_at = float("-inf")
        self._unrelated: Vectors | None = None
        self._queries: OrderedDict[str, Vectors] = OrderedDict()
        resources.exits.push_async_callback(self._close)

    async def documents(self, texts: Sequence[str]) -> Vectors:
        """For background work: it waits for the model, gives way to requests, and raises `EmbeddingFailed`."""
        if self._model is None:
            await asyncio.shield(self._load(rest=self._settings.retry_seconds))
        if self._model is None:
            raise EmbeddingFailed(self.error)
        return await self._embed(self._model, texts, "document", background=True)

    async def at_once(self, texts: Sequence[str], purpose: Purpose) -> Vectors | None:
        """For a request: None if the model is off, broken or slow."""
        if self.key is None or time.monotonic() < self._failed_at + _REST_SECONDS:
            return None
        if self._model is None:
            loading = self._load(rest=_REST_SECONDS)
            await asyncio.wait([loading], timeout=max(self._patient_until - time.monotonic(), 0))
        if self._model is None:
            return None
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS if self._settings.embedding_url else None):
                return await self._embed(self._model, texts, purpose, background=False)
        except EmbeddingFailed as error:
            self._fail(str(error))
        except TimeoutError:
            self._fail(f"The embedding endpoint did not answer in {_PATIENCE_SECONDS:g} s.")
        return None

    async def query(self, text: str) -> Vectors | None:
        """One vector, as `at_once`. The latest are kept: each step of an agent's turn recalls with the same query."""
        key = hashed("query", text)
        if (vector := self._queries.pop(key, None)) is None:
            if (vectors := await self.at_once([text], "query")) is None:
                return None
            vector = vectors[0]
        self._queries[key] = vector
        if len(self._queries) > _QUERIES_KEPT:
            self._queries.popitem(last=False)
        return vector

    def forget_queries(self) -> None:
        self._queries.clear()

    def baseline(self, vector: Vectors) -> tuple[float, bool]:
        """The cosine that `vector` has with unrelated text in its language, and whether the model knows that language.

        It is near 0 for some models and 0.7 for others, and higher in a language that the model does not know.
        """
        assert self._unrelated is not None
        cosines = self._unrelated @ vector
        usual, in_language = float(cosines[:_ENGLISH].mean()), float(cosines.reshape(-1, 2).min(axis=1).max())
        is_known = in_language <= usual + _CHANCE * (1 - usual)
        return min(usual if is_known else in_language, 0.95), is_known

    def _load(self, rest: float) -> "asyncio.Task[None]":
        if self._loading is None:
            self._patient_until = time.monotonic() + _PATIENCE_SECONDS
        if self._loading is None or (self._loading.done() and time.monotonic() > self._failed_at + rest):
            self._loading = asyncio.create_task(self._open())
        return self._loading

    async def _open(self) -> None:
        model = None
        try:
            model = await _made_in_thread(self._settings)
            sentences = [sentence for pair in _UNRELATED for sentence in pair]
            self._unrelated = await self._embed(model, sentences, "document", background=False)
        except EmbeddingFailed as error:
            self._fail(f"The embedding model {self.name!r} cannot be loaded. {error}")
            if model:
                await model.close()
        else:
            self._model, self._failed_at = model, float("-inf")

    async def _embed(self, model: EmbeddingModel, texts: Sequence[str], purpose: Purpose, background: bool) -> Vectors:
        cut = [text[:TEXT_BYTES].encode()[:TEXT_BYTES].decode(errors="ignore") for text in texts]
        vectors = await model.embed(cut, purpose, background=background)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
            raise EmbeddingFailed("The model did not return one vector for each text.")
        if self._unrelated is not None and self._unrelated.shape[1] != vectors.shape[1]:
            raise EmbeddingFailed("The size of the model's vectors has changed. Give a new model a new name.")
        self.error = None
        unit: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return unit

    def _fail(self, cause: str) -> None:
        if cause != self.error:
            logger.warning("%s Recall goes on by keyword.", cause)
        self.error, self._failed_at = cause, time.monotonic()

    async def _close(self) -> None:
        if self._loading:
            self._loading.cancel()
        if self._model:
            await self._model.close()


def model_key(settings: Settings) -> int | None:
    return None if settings.embedding_model == "off" else _space_of(settings)


def _space_of(settings: Settings) -> int:
    source = settings.embedding_url or folder_version(settings.embedding_model)
    return int(hashed("embedding", settings.embedding_model, source)[:15], 16)


async def _made_in_thread(settings: Settings) -> EmbeddingModel:
    """In a daemon thread, so that a stalled download cannot hold up the process's exit."""
    made: Future[EmbeddingModel] = Future()
    made.set_running_or_notify_cancel()

    def make() -> None:
        name, url = settings.embedding_model, settings.embedding_url
        try:
            made.set_result(RemoteModel(name, url, settings.embedding_api_key) if url else LocalModel(name))
        except Exception as error:  # noqa: BLE001 - the hub, the tokenizer and ONNX Runtime share no base class
            made.set_exception(EmbeddingFailed(" ".join(str(error).split())[:300] or type(error).__name__))

    threading.Thread(target=make, name="embed-load", daemon=True).start()
    return await asyncio.wrap_future(made)
