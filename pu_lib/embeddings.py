"""Sentence embeddings from a pretrained model. Requires the ``embeddings`` extra."""

import hashlib
import json
import time
from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pu_lib.core.atomic import write_atomically

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256
BATCH_TOKENS = 256  # Larger batches were no faster on one CPU core.
TEXTS_PER_CACHE_FILE = 512


class Embeddings(NamedTuple):
    """Each text's embedding, its number of tokens before truncation, and its CPU time."""

    vectors: NDArray[np.float32]
    token_counts: NDArray[np.int64]
    cpu_seconds: NDArray[np.float64]


def embed(texts: Iterable[str], model: str | Path = DEFAULT_MODEL) -> NDArray[np.float32]:
    """Compute a unit-norm embedding of each text, for an estimator with ``features="vectors"``.

    Each text is truncated to 256 tokens. :doc:`/book/later/pretrained` compares their
    accuracy with that of word counts.

    Parameters
    ----------
    texts : iterable of str
        One or more documents.
    model : str or Path, default="Xenova/all-MiniLM-L6-v2"
        A sentence embedding model with mean pooling: a directory that contains ``tokenizer.json``
        and ``onnx/model.onnx``, or a repository ID on the Hugging Face Hub. The default is a 90 MB
        English model, which is downloaded once.

    Returns
    -------
    ndarray of float32 of shape (n_texts, n_dimensions)
        L2-normalized embeddings.
    """
    texts = texts if isinstance(texts, str) else list(texts)
    if isinstance(texts, str) or not texts:
        raise ValueError(f"texts must be a list of one or more strings; got {texts!r:.40}.")
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise ValueError(f"texts[{index}] must be a string; got {text!r:.40}.")
    return Encoder(model).encode_texts(texts).vectors


class Encoder:
    """The tokenizer and the network of ``model``. ``n_threads=0`` uses every core."""

    def __init__(self, model: str | Path = DEFAULT_MODEL, n_threads: int = 0) -> None:
        try:
            from huggingface_hub import hf_hub_download, try_to_load_from_cache
            from onnxruntime import InferenceSession, SessionOptions
            from tokenizers import Padding, Tokenizer, Truncation
        except ModuleNotFoundError as error:
            raise ImportError(
                "Embedding requires the packages huggingface-hub, onnxruntime and tokenizers; "
                f"{error.name} is not installed."
            ) from error

        def fetch_model_file(filename: str) -> str:
            if Path(model).is_dir():
                return str(Path(model, filename))
            # A downloaded file is reused without a request, so later calls need no network.
            path = try_to_load_from_cache(str(model), filename)
            return path if isinstance(path, str) else hf_hub_download(str(model), filename)

        tokenizer = Tokenizer.from_file(fetch_model_file("tokenizer.json"))
        tokenizer.truncation, tokenizer.padding = None, None
        self._full_tokenizer = tokenizer.compile()
        tokenizer.truncation, tokenizer.padding = Truncation(MAX_TOKENS), Padding()
        self._batch_tokenizer = tokenizer.compile()
        options = SessionOptions()
        options.intra_op_num_threads = n_threads
        self._session = InferenceSession(
            fetch_model_file("onnx/model.onnx"), options, providers=["CPUExecutionProvider"]
        )

    def encode_texts(self, texts: Sequence[str]) -> Embeddings:
        """Embed ``texts``. Each is assigned the mean CPU time per text of the call."""
        start_time = time.process_time()
        token_counts = np.array([len(self._full_tokenizer.encode(text).ids) for text in texts])
        order = np.argsort(token_counts, kind="stable")  # Minimizes the padding in each batch.
        batch_indices = np.minimum(token_counts[order], MAX_TOKENS).cumsum() // BATCH_TOKENS
        batches = [
            self._encode_batch([texts[index] for index in indices])
            for indices in np.split(order, np.flatnonzero(np.diff(batch_indices)) + 1)
        ]
        cpu_seconds = np.full(len(texts), (time.process_time() - start_time) / len(texts))
        return Embeddings(np.concatenate(batches)[np.argsort(order)], token_counts, cpu_seconds)

    def _encode_batch(self, texts: list[str]) -> NDArray[np.float32]:
        batch = self._batch_tokenizer.encode_batch(texts)
        ids = np.array([encoding.ids for encoding in batch], dtype=np.int64)
        mask = np.array([encoding.attention_mask for encoding in batch], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        input_feed = {node.name: inputs[node.name] for node in self._session.get_inputs()}
        return pool_token_embeddings(self._session.run(None, input_feed)[0], mask)


def load_embeddings(texts: Sequence[str], cache_directory: Path) -> Embeddings:
    """Read the embeddings of ``texts`` from ``cache_directory``, computing those that it lacks.

    Each file holds ``TEXTS_PER_CACHE_FILE`` consecutive texts, and is named by a hash of those
    texts, ``DEFAULT_MODEL`` and ``MAX_TOKENS``, so an interrupted call resumes. The model runs on
    one thread, and is loaded only if a file is missing.
    """
    get_encoder = cache(partial(Encoder, DEFAULT_MODEL, n_threads=1))
    chunks = []
    for start in range(0, len(texts), TEXTS_PER_CACHE_FILE):
        chunk = list(texts[start : start + TEXTS_PER_CACHE_FILE])
        key = hashlib.sha256(json.dumps([DEFAULT_MODEL, MAX_TOKENS, chunk]).encode()).hexdigest()
        path = cache_directory / f"{key[:32]}.npz"
        if not path.is_file():
            embeddings = get_encoder().encode_texts(chunk)
            cache_directory.mkdir(parents=True, exist_ok=True)
            with write_atomically(path) as file:
                np.savez(file, **embeddings._asdict())
        with np.load(path) as arrays:
            chunks.append(Embeddings(**arrays))
    return Embeddings(*map(np.concatenate, zip(*chunks, strict=True)))


def pool_token_embeddings(
    token_embeddings: NDArray, attention_mask: NDArray
) -> NDArray[np.float32]:
    """Mean-pool ``token_embeddings`` where ``attention_mask`` is 1, and L2-normalize the result.

    Examples
    --------
    >>> pool_token_embeddings(np.array([[[3, 0], [0, 4], [9, 9]]]), np.array([[1, 1, 0]]))
    array([[0.6, 0.8]], dtype=float32)
    """
    sums = np.einsum("btd,bt->bd", token_embeddings, attention_mask)
    return (sums / np.linalg.norm(sums, axis=1, keepdims=True)).astype(np.float32)
