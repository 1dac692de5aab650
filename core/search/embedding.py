"""Text to vectors, by a small ONNX model from Hugging Face or from a folder."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memtend.core.errors import MemtendError
from memtend.core.text.card import digest
from memtend.core.text.encoding import well_formed

DEFAULT = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_MOST_TOKENS = 256

Floats = NDArray[np.float32]


class Model:
    """A sentence encoder with mean pooling. `id` changes whenever its files do."""

    def __init__(self, name: str, downloads: Path) -> None:
        import onnxruntime  # type: ignore[import-untyped]
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = 1  # More gain little on one line, and slow the browser.
        self.is_english = name == DEFAULT  # Nothing is known of another model's languages.
        files = _files(name, downloads)
        try:
            weights, words = (file.read_bytes() for file in files)
            self.id = digest(weights)[:12] + digest(words)[:4]
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_str(words.decode())
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(_MOST_TOKENS)
            self.size = len(self.embed("size"))
        except Exception:  # Both libraries raise plain Exceptions.
            raise MemtendError(f"{files[0]} does not load as an embedding model.") from None

    def embed(self, text: str) -> Floats:
        """A unit vector. Texts go singly: in a batch, quantising lets each disturb the others."""
        ids = np.array([self._tokenizer.encode(well_formed(text)).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        wanted = {slot.name: given[slot.name] for slot in self._session.get_inputs()}
        (tokens,) = self._session.run(None, wanted)[0]
        vector: Floats = tokens.mean(axis=0, dtype=np.float32)
        return vector / np.linalg.norm(vector)

    def packed(self, text: str) -> bytes:
        """The text's vector in a byte for each dimension."""
        vector = self.embed(text)
        return bytes(np.rint(vector * 127 / np.abs(vector).max()).astype(np.int8))

    def cosines(self, records: bytes, key: int, vector: Floats) -> tuple[NDArray[np.void], Floats]:
        """The key and the cosine of each record, which is `key` bytes and a packed vector."""
        table = np.frombuffer(records, [("key", f"V{key}"), ("vector", np.int8, self.size)])
        rows = table["vector"].astype(np.float32)
        return table["key"], rows @ vector / np.sqrt(np.einsum("ij,ij->i", rows, rows))


def _files(name: str, downloads: Path) -> tuple[Path, Path]:
    """The weights and the tokenizer. The network is asked only if they are not on disk."""
    folder = Path(os.path.expanduser(name))
    # A bare name is never a folder: the working directory may be somebody else's store.
    if folder.is_absolute() or name.startswith("."):
        for file in _WEIGHTS:
            if os.path.isfile(folder / file) and os.path.isfile(folder / _TOKENIZER):
                return folder / file, folder / _TOKENIZER
        raise MemtendError(f"{name} is not a folder with model.onnx and {_TOKENIZER}.")
    found = _from_hub(name, downloads, offline=True) or _from_hub(name, downloads, offline=False)
    if not found:
        raise MemtendError(f"The model {name} could not be downloaded.")
    return found


def _from_hub(name: str, downloads: Path, *, offline: bool) -> tuple[Path, Path] | None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    # Its bars and warnings would be drawn over the browser.
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import hf_hub_download

    def fetch(file: str) -> Path | None:
        cache = os.environ.get("HF_HUB_CACHE") or downloads
        try:
            return Path(hf_hub_download(name, file, cache_dir=cache, local_files_only=offline))
        except Exception:  # The hub passes on the errors of whichever HTTP client it uses.
            return None

    tokenizer = fetch(_TOKENIZER)
    if not tokenizer:
        return None
    for file in _WEIGHTS:
        weights = fetch(file)
        if weights:
            return weights, tokenizer
    return None
