"""The models that an open vault uses: the embedder, the reader and the reranker."""

import threading
from collections.abc import Callable
from pathlib import Path

from remory.base.settings import Settings
from remory.errors import ModelError, RemoryError
from remory.models.base import Embedder, Reranker
from remory.models.local import LocalReader, open_embedder, open_reader, open_reranker
from remory.store import vectors
from remory.store.database import Database
from remory.vault.settings import EMBEDDING_FILE, EMBEDDING_KEY, EMBEDDING_MODEL, EMBEDDING_URL


def embedder_for(models: Path, settings: Settings) -> Embedder | None:
    return open_embedder(
        models,
        file=settings[EMBEDDING_FILE],
        endpoint=settings[EMBEDDING_URL],
        endpoint_model=settings[EMBEDDING_MODEL],
        api_key=settings[EMBEDDING_KEY],
    )


class Models:
    """The models in use. Each is None while it is not installed or cannot be opened."""

    def __init__(
        self, database: Database, folder: Path, on_change: Callable[[], None], on_new_embedder: Callable[[], None]
    ) -> None:
        self._database = database
        self._folder = folder
        self._on_change = on_change
        self._on_new_embedder = on_new_embedder
        self.embedder: Embedder | None = None
        self.reranker: Reranker | None = None
        self.reader: LocalReader | None = None
        self.error: RemoryError | None = None
        """Why the embedder or the reranker could not be opened."""
        self.reader_error: RemoryError | None = None
        self._chosen: tuple[str, str] | None = None
        self._choosing = threading.Lock()
        self._closed = False

    def choose(self, settings: Settings) -> None:
        """Opens the models that the settings and the installed files name. Cheap if those are in use already."""
        with self._choosing:
            if self._closed:
                return
            self._choose_reader()
            try:
                self._choose_embedder(settings)
                self.reranker = self.reranker or open_reranker(self._folder)
                self.error = None
            except RemoryError as error:
                self.error = error

    def close(self) -> None:
        with self._choosing:
            self._closed = True
        for model in (self.embedder, self.reader, self.reranker):
            if model:
                model.close()

    def _choose_reader(self) -> None:
        try:
            candidate, self.reader_error = open_reader(self._folder), None
        except ModelError as error:
            candidate, self.reader_error = None, error
        if (candidate and candidate.fingerprint) != (self.reader and self.reader.fingerprint):
            previous, self.reader = self.reader, candidate
            if previous:
                previous.close()
            self._on_change()

    def _choose_embedder(self, settings: Settings) -> None:
        try:
            candidate = embedder_for(self._folder, settings)
        except ModelError:
            self._use(None, None)
            raise
        chosen = (candidate.fingerprint, settings[EMBEDDING_KEY]) if candidate else None
        if chosen != self._chosen or candidate is None:
            self._use(candidate, chosen)
        else:
            candidate.close()

    def _use(self, embedder: Embedder | None, chosen: tuple[str, str] | None) -> None:
        if embedder:
            with self._database.write() as connection:
                if vectors.space(connection).fingerprint != embedder.fingerprint:
                    vectors.enter_space(connection, embedder.fingerprint)
            embedder.warm_up()
        previous, self.embedder, self._chosen = self.embedder, embedder, chosen
        if previous:
            previous.close()
        if previous or embedder:
            self._on_new_embedder()
            self._on_change()
