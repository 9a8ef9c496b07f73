"""Chooses the models to use. Opening one starts nothing: it loads on first use."""

from pathlib import Path

from remory.models.base import Embedder, Reranker
from remory.models.files import find_installed
from remory.models.local import LocalEmbedder, LocalReader, LocalReranker


def open_embedder(
    models: Path, *, file: str = "", endpoint: str = "", endpoint_model: str = "", api_key: str = ""
) -> Embedder | None:
    """The endpoint, else the GGUF file, else the installed embedder, if there is one."""
    if endpoint:
        from remory.models.endpoint import EndpointEmbedder  # its HTTP library is slow to import

        return EndpointEmbedder(endpoint, endpoint_model, api_key)
    if file:
        return LocalEmbedder(Path(file).expanduser())
    model = find_installed("embedder", models)
    return LocalEmbedder(model.path) if model else None


def open_reranker(models: Path) -> Reranker | None:
    model = find_installed("reranker", models)
    return LocalReranker(model.path) if model else None


def open_reader(models: Path) -> LocalReader | None:
    model = find_installed("reader", models)
    return LocalReader(model.path) if model else None
