"""Starting a worker's process. It imports little, so that the embedder can load while the engine is imported."""

import contextlib
import subprocess
from collections.abc import Iterator
from pathlib import Path

from remory.base.children import spawn_module
from remory.errors import ModelError
from remory.models.files import find_installed, fingerprint

_WORKER_ENVIRONMENT = {
    "GGML_NO_BACKTRACE": "1",  # a failed assertion would start a debugger
    # OpenMP threads that spin while they wait burn the very core that the thread they wait for needs.
    "GOMP_SPINCOUNT": "2000",
    "KMP_BLOCKTIME": "0",
    "OPENBLAS_NUM_THREADS": "1",  # the reader's heads are tiny
}

_started_early: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}


def worker_process(*arguments: str) -> subprocess.Popen[bytes]:
    early = _started_early.pop(arguments, None)
    return early or spawn_module("remory.models.worker", *arguments, defaults=_WORKER_ENVIRONMENT)


@contextlib.contextmanager
def embedder_started_early(models: Path) -> Iterator[None]:
    """Starts the installed embedder for a vault that opens within the block, and ends it if none has taken it."""
    arguments: tuple[str, ...] = ()
    with contextlib.suppress(ModelError, OSError):  # the vault's own attempt reports it
        if model := find_installed("embedder", models):
            arguments = ("embedder", str(model.path.absolute()), fingerprint(model.path))
            _started_early[arguments] = worker_process(*arguments)
    try:
        yield
    finally:
        if unused := _started_early.pop(arguments, None):
            with unused:
                unused.kill()
