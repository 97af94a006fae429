"""The parent's end of a model process. Importing and running the models never holds the server's interpreter lock."""

import json
import marshal
import os
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from homein.index.parsers import worker_count
from homein.index.worker import read_frame, write_frame
from homein.semantic.models import ModelError, StoredModel, hub_cache
from homein.settings import Settings

Vectors = NDArray[np.float32]
MAX_ERROR_CHARACTERS = 200


class ModelProcess:
    """Thread-safe: requests wait their turn. A caller that runs out of time gets `TimeoutError`."""

    def __init__(self, settings: Settings, *, background: bool = False, online: bool = False) -> None:
        threads = max(1, worker_count() // 2)
        config = {
            "threads": threads,
            "background": background,
            "online": online,
            "trust_code": settings.trust_model_code,
            "query_prefix": settings.query_prefix,
            "document_prefix": settings.document_prefix,
        }
        environment = os.environ | {
            "HF_HUB_CACHE": str(hub_cache(settings.cache_dir)),
            "HF_MODULES_CACHE": str(hub_cache(settings.cache_dir).with_name("code")),
            "HF_HUB_OFFLINE": "0" if online else "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
            "TRANSFORMERS_VERBOSITY": "error",
            "TOKENIZERS_PARALLELISM": "false",
            "OMP_NUM_THREADS": str(threads),
        }
        # -P keeps the working directory, which may be the searched project, off the module path.
        command = [sys.executable, "-P", "-m", "homein.semantic.worker", json.dumps(config)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self._line = ThreadPoolExecutor(1, thread_name_prefix="homein-model")

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def load(self, model: StoredModel, *, reranker: bool = False) -> str:
        """Returns the device that the model runs on."""
        try:
            return str(self._ask(None, "load_reranker" if reranker else "load_embedder", str(model.folder)))
        except ModelError as error:
            if "trust_remote_code" in str(error.__cause__):
                raise ModelError(
                    f"the model {model.name} runs code of its own. If you trust it, pass --trust-model-code."
                ) from error
            raise ModelError(f"{model.name} does not load: {error}") from error

    def embed(self, texts: list[str], *, is_query: bool = False, seconds: float | None = None) -> Vectors:
        return np.frombuffer(self._ask(seconds, "embed", texts, is_query), dtype="<f4").reshape(len(texts), -1)

    def rerank(self, query: str, texts: list[str], seconds: float | None) -> list[float]:
        """Scores for the first texts: all of them, or as many as the time allows."""
        # The process aims to stop early enough for its answer to arrive in time.
        return list(self._ask(seconds, "rerank", query, texts, 0.8 * seconds if seconds else float("inf")))

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._line.shutdown()
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                if pipe:
                    pipe.close()

    def _ask(self, seconds: float | None, method: str, *arguments: Any) -> Any:
        try:
            reply: Future[Any] = self._line.submit(self._exchange, marshal.dumps((method, arguments)))
        except RuntimeError:
            raise ModelError("the model process has ended.") from None
        try:
            return reply.result(seconds)
        finally:
            reply.cancel()

    def _exchange(self, request: bytes) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            write_frame(self._process.stdin, request)
            succeeded, value = marshal.loads(read_frame(self._process.stdout))
        except (EOFError, OSError):
            self._process.kill()
            self._process.wait()
            raise ModelError("the model process has ended.") from None
        if not succeeded:
            raise ModelError(" ".join(value.split())[:MAX_ERROR_CHARACTERS]) from RuntimeError(value)
        return value
