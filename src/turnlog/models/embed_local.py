"""A sentence embedding model in ONNX format, from the Hugging Face hub or a folder."""

import asyncio
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from turnlog.models.embed_base import EmbeddingFailed, Purpose, Vectors

_TOKENS = 256
# In order of preference.
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_POOLING = "1_Pooling/config.json"
_PROMPTS = "config_sentence_transformers.json"


class LocalModel:
    """Blocks while it downloads and loads."""

    def __init__(self, name: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        folder = _folder(name)
        weights = _weights_in(folder)
        if weights is None:
            raise EmbeddingFailed(f"It needs {_TOKENIZER} and one of {', '.join(_WEIGHTS)}.")
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        outputs = [output.name for output in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_TOKENS)
        self._pools_first_token = _config(folder / _POOLING).get("pooling_mode_cls_token", False)
        self._prompts = _config(folder / _PROMPTS).get("prompts", {})
        self._embed_one("A model that cannot run fails here, as one that cannot load.")
        self._foreground = ThreadPoolExecutor(min(os.cpu_count() or 1, 4), "embed")
        # Its callers pace it. A lower priority would stall the event loop whenever this thread holds the GIL.
        self._background = ThreadPoolExecutor(1, "embed-background")

    async def embed(self, texts: Sequence[str], purpose: Purpose, *, background: bool) -> Vectors:
        threads = self._background if background else self._foreground
        return await asyncio.get_running_loop().run_in_executor(threads, self._embed, texts, purpose)

    async def close(self) -> None:
        for threads in (self._foreground, self._background):
            threads.shutdown(wait=False, cancel_futures=True)

    def _embed(self, texts: Sequence[str], purpose: Purpose) -> Vectors:
        # One at a time: a quantized model's vectors shift with their batch mates, and batches are no faster on a CPU.
        return np.stack([self._embed_one(self._prompts.get(purpose, "") + text) for text in texts])

    def _embed_one(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run([self._output], {name: inputs[name] for name in self._inputs})[0][0]
        vector: Vectors = output if output.ndim == 1 else output[0] if self._pools_first_token else output.sum(0)
        return vector


def folder_version(name: str) -> str:
    """Tells apart the models that a folder holds over time, by a sample of the weights. Empty for a hub name."""
    with suppress(OSError):
        if weights := _weights_in(Path(name).expanduser()):
            with weights.open("rb") as file:
                file.seek(weights.stat().st_size // 2)
                return blake2b(file.read(2**20)).hexdigest()
    return ""


def _weights_in(folder: Path) -> Path | None:
    candidates = (folder / name for name in _WEIGHTS if (folder / _TOKENIZER).is_file())
    return next((path for path in candidates if path.is_file()), None)


def _folder(name: str) -> Path:
    if (path := Path(name).expanduser()).is_dir():
        return path
    if path.is_absolute() or name.startswith("."):
        raise EmbeddingFailed("There is no such folder.")

    import huggingface_hub as hub

    # Once it is in the hub's cache, a model is used as it is: a start needs no network, and the vectors stay the same.
    cached = hub.try_to_load_from_cache(name, _TOKENIZER)
    if isinstance(cached, str) and _weights_in(Path(cached).parent):
        return Path(cached).parent
    offered = hub.list_repo_files(name)
    weights = [file for file in _WEIGHTS if file in offered][:1]
    if not weights or _TOKENIZER not in offered:
        raise EmbeddingFailed(f"The repository needs {_TOKENIZER} and one of {', '.join(_WEIGHTS)}.")
    # The tokenizer comes last, so that its presence means a whole download.
    for file in (_POOLING, _PROMPTS, weights[0], f"{weights[0]}_data"):
        if file in offered:
            hub.hf_hub_download(name, file)
    return Path(hub.hf_hub_download(name, _TOKENIZER)).parent


def _config(path: Path) -> Any:
    return orjson.loads(path.read_bytes()) if path.is_file() else {}
