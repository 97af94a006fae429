"""What `homein setup --semantic` does: downloads the models, and proves that they run."""

from collections.abc import Iterator
from contextlib import closing

from homein.semantic.models import download
from homein.semantic.process import ModelProcess
from homein.settings import Settings

EMBEDDER, RERANKER = "embedding model", "rerank model"


def models_of(settings: Settings) -> dict[str, str]:
    """The names of the models in use, by their job."""
    return {EMBEDDER: settings.embedding_model} | ({RERANKER: settings.rerank_model} if settings.rerank_seconds else {})


def prepare_models(settings: Settings) -> Iterator[str]:
    """Yields a line for each model that is ready."""
    models = {job: download(name, settings.cache_dir) for job, name in models_of(settings).items()}
    # A model's own code may live in another repository, which only loading it fetches.
    with closing(ModelProcess(settings, online=settings.trust_model_code)) as process:
        for job, model in models.items():
            device = process.load(model, reranker=job == RERANKER)
            if job == RERANKER:
                process.rerank("a question", ["an answer"], None)
            else:
                process.embed(["a passage"])
            revision = f" at {model.revision[:12]}" if model.revision else ""
            yield f"The {job} {model.name}{revision} runs on {device}, from {model.folder}."
