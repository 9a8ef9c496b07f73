"""Really writing and recalling, in a vault that is thrown away."""

import contextlib
import secrets
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from remory.base.home import Home
from remory.cli.doctor.findings import Finding, failed, ok, warning
from remory.engine.engine import Engine
from remory.errors import ModelError
from remory.models.files import find_installed, is_outdated
from remory.models.local import try_reader
from remory.operations.memories import Remember
from remory.operations.recall import Recall
from remory.operations.vault import Status

_CHECK = "write and recall"
_WANTED = "The veterinarian vaccinated our puppy"
_OTHERS = ("Invoices are due within thirty days", "Staging deploys need a VPN")
_BY_KEYWORD = "veterinarian"
_BY_MEANING = "dog doctor"
_EMBEDDING_SECONDS = 120
_REINSTALL = "Delete {}, then run `remory models install`."


def check_round_trip(real: Home, *, has_other_embedder: bool) -> Iterator[Finding]:
    """Stores and recalls with the installed embedder. One that the settings name may be remote, and is not called."""
    with tempfile.TemporaryDirectory(prefix="remory-doctor-") as folder:
        home = Home(Path(folder), real.models)
        with contextlib.closing(Engine(home, passphrase=secrets.token_urlsafe())) as engine:
            if problem := engine.start():
                raise problem
            for text in (_WANTED, *_OTHERS):
                engine.run(Remember(text=text))
            model = _check_model(engine, has_other_embedder)
            is_found = _WANTED in _recalled(engine, _BY_KEYWORD)
        is_readable = any(_BY_KEYWORD.encode() in path.read_bytes() for path in home.folder.iterdir() if path.is_file())
    if not is_found:
        yield failed(_CHECK, "A memory written to a scratch vault was not found again.", "Install Remory again.")
    elif is_readable:
        yield failed(_CHECK, "A scratch vault was not encrypted.", "Install Remory and sqlcipher3 again.")
    else:
        yield ok(_CHECK, "A scratch vault stored a memory encrypted, and found it again.")
    yield model
    yield _check_reader(real.models)


def _check_model(engine: Engine, has_other_embedder: bool) -> Finding:
    model = find_installed("embedder", engine.home.models)
    if model is None:
        if has_other_embedder:
            return ok("models", "The settings name an embedder of their own, which was not tried.")
        message = "No embedder is installed, so search goes by keywords alone."
        return warning("models", message, "Run `remory models install`.")
    deadline = time.monotonic() + _EMBEDDING_SECONDS
    while True:
        status = engine.run(Status())
        for notice in status.notices:
            if notice.code in ("embedder_failing", "failed_jobs"):
                return failed("models", notice.message, _REINSTALL.format(model.path))
        if not status.pending_jobs:
            break
        if time.monotonic() > deadline:
            message = f"{model.name} did not embed three sentences in {_EMBEDDING_SECONDS} seconds."
            return failed("models", message, "Check the machine's load and free memory.")
        time.sleep(0.05)
    if _recalled(engine, _BY_MEANING)[:1] != [_WANTED]:
        return failed("models", f"{model.name} did not find a memory by its meaning.", _REINSTALL.format(model.path))
    if is_outdated(model) and not has_other_embedder:
        return warning(
            "models", f"{model.name} works, but a newer embedder is on offer.", "Run `remory models install`."
        )
    return ok("models", f"{model.name} found a memory by its meaning.")


def _check_reader(models: Path) -> Finding:
    if (model := find_installed("reader", models)) is None:
        message = "No reader is installed, so Remory does not learn from conversations."
        return warning("reader", message, "Run `remory models install`.")
    if is_outdated(model):
        return warning("reader", f"{model.name} is not this version's reader.", "Run `remory models install`.")
    try:
        try_reader(model.path)
    except ModelError as error:
        return failed("reader", error.message, _REINSTALL.format(model.path))
    return ok("reader", f"{model.name} read a sentence.")


def _recalled(engine: Engine, query: str) -> list[str]:
    return [hit.text for hit in engine.run(Recall(query=query)).results]
