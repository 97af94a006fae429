"""A model process: answers requests from its input until that closes. It never goes online but for `homein setup`."""

import json
import marshal
import math
import os
import queue
import signal
import sys
import threading
import time
from typing import IO, Any

from homein.index.worker import read_frame, write_frame

BATCH = 16
RERANK_BATCH = 4  # the time limit is checked between batches
MAX_TOKENS = 256


class Models:
    """The loaded models. sentence-transformers puts them on a GPU if there is one."""

    def __init__(self, config: dict[str, Any]) -> None:
        import sentence_transformers
        import torch

        torch.set_num_threads(config["threads"])
        options = {"trust_remote_code": config["trust_code"], "local_files_only": not config["online"]}
        self._prefixes = {True: _prompt(config["query_prefix"]), False: _prompt(config["document_prefix"])}
        self._options = options
        self._library = sentence_transformers
        self._embedder: Any = None
        self._reranker: Any = None

    def load_embedder(self, folder: str) -> str:
        """Returns the device."""
        self._embedder = self._library.SentenceTransformer(folder, **self._options)
        if self._embedder.max_seq_length == math.inf:  # a static model: a table of words, with no limit to set
            self._embedder.float()  # at half precision, a text with no known word would be divided by zero
        else:
            self._embedder.max_seq_length = min(self._embedder.max_seq_length or MAX_TOKENS, MAX_TOKENS)
        return str(self._embedder.device)

    def load_reranker(self, folder: str) -> str:
        self._reranker = self._library.CrossEncoder(folder, max_length=MAX_TOKENS, **self._options)
        return str(self._reranker.device)

    def embed(self, texts: list[str], is_query: bool) -> bytes:
        """Unit vectors as rows of float32."""
        encode = self._embedder.encode_query if is_query else self._embedder.encode_document
        batch = BATCH if self._embedder.device.type == "cpu" else len(texts)
        vectors = encode(texts, prompt=self._prefixes[is_query], batch_size=batch, normalize_embeddings=True)
        return bytes(vectors.astype("<f4").tobytes())

    def rerank(self, query: str, texts: list[str], seconds: float) -> list[float]:
        """The scores of as many of the first texts as the time allows."""
        started, scores = time.monotonic(), list[float]()
        while len(scores) < len(texts):
            spent = time.monotonic() - started
            if scores and spent * (1 + RERANK_BATCH / len(scores)) > seconds:
                break
            pairs = [(query, text) for text in texts[len(scores) : len(scores) + RERANK_BATCH]]
            scores += self._reranker.predict(pairs).tolist()
        return scores


def _prompt(prefix: str) -> str | None:
    """None leaves it to the model's own configuration. A variable loses its trailing space, so it is put back."""
    return None if not prefix else prefix if prefix[-1].isspace() else prefix + " "


def _listen(stream: IO[bytes], requests: queue.SimpleQueue[bytes]) -> None:
    """Ends the process as soon as its parent is gone, even in the middle of an import or a batch."""
    try:
        while True:
            requests.put(read_frame(stream))
    except (EOFError, OSError):
        os._exit(0)


def main() -> None:
    config = json.loads(sys.argv[1])
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if config["background"] and hasattr(os, "nice"):
        os.nice(15)
    # The pipes move out of the way of libraries and of a model's code, which may print or prompt.
    incoming, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    models = None
    while True:
        method, arguments = marshal.loads(requests.get())
        try:
            models = models or Models(config)
            reply = (True, getattr(models, method)(*arguments))
        except Exception as error:  # a model may fail in any way, and the parent reports it
            reply = (False, f"{type(error).__name__}: {error}")
        try:
            write_frame(replies, marshal.dumps(reply))
        except OSError:
            os._exit(0)


if __name__ == "__main__":
    main()
