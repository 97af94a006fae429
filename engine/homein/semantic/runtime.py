"""The models once they are loaded: a process that answers queries, and a second one for a long backlog."""

import threading

import numpy as np

from homein.semantic.models import ModelError, StoredModel, locate
from homein.semantic.process import ModelProcess, Vectors
from homein.semantic.similarity import PROBES
from homein.semantic.vectors import VectorStore, space_of
from homein.settings import Settings

FOREGROUND_PASSAGES = 256  # a backlog up to this is done sooner than a second process could start
FOREGROUND_BATCH = 4  # a query waits for one of these at most
CACHED_QUERIES = 128


class Runtime:
    """One embedding model, its vectors, and the cross-encoder. One thread loads and embeds; any thread may query."""

    def __init__(self, settings: Settings, model: StoredModel) -> None:
        self.model = model
        self.store = VectorStore(space_of(settings.cache_dir, model, settings.document_prefix))
        self.device = ""
        self.probes: Vectors = np.zeros((0, 0), np.float32)
        self.can_rerank = False
        self._settings = settings
        self._resident = ModelProcess(settings)
        self._bulk: ModelProcess | None = None
        self._backlog = 0
        self._lock = threading.Lock()
        self._closed = False
        self._queries: dict[str, Vectors] = {}

    @property
    def is_alive(self) -> bool:
        return self._resident.is_alive

    def load(self) -> None:
        self.device = self._resident.load(self.model)
        self.probes = self._resident.embed(list(PROBES), is_query=True)

    def load_reranker(self) -> None:
        self._resident.load(locate(self._settings.rerank_model, self._settings.cache_dir), reranker=True)
        self.can_rerank = True

    def query(self, text: str, seconds: float | None) -> Vectors:
        vector = self._queries.get(text)
        if vector is None:
            if len(self._queries) >= CACHED_QUERIES:
                self._queries = {}
            vector = self._queries[text] = self._resident.embed([text], is_query=True, seconds=seconds)[0]
        return vector

    def rerank(self, query: str, texts: list[str], seconds: float | None) -> list[float]:
        return self._resident.rerank(query, texts, seconds)

    def embed(self, texts: list[str]) -> Vectors:
        """Passages. On a CPU a long backlog moves to a process of low priority, which queries never wait for."""
        if self.device != "cpu":
            return self._resident.embed(texts)
        self._backlog += len(texts)
        if self._backlog > FOREGROUND_PASSAGES:
            return self._background().embed(texts)
        starts = range(0, len(texts), FOREGROUND_BATCH)
        return np.concatenate([self._resident.embed(texts[at : at + FOREGROUND_BATCH]) for at in starts])

    def rest(self) -> None:
        """The backlog is done: the second process gives its memory back."""
        with self._lock:
            bulk, self._bulk, self._backlog = self._bulk, None, 0
        if bulk:
            bulk.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self.rest()
        self._resident.close()

    def _background(self) -> ModelProcess:
        with self._lock:
            if self._closed:
                raise ModelError("homein is shutting down.")
            if self._bulk:
                return self._bulk
            bulk = self._bulk = ModelProcess(self._settings, background=True)
        bulk.load(self.model)
        # The files may have been replaced since the first process read them.
        if locate(self.model.name, self._settings.cache_dir).digest != self.model.digest:
            self._resident.close()
            raise ModelError(f"the model {self.model.name} has changed, and is loaded again.")
        return bulk
