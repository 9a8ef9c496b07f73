"""Installs a model: download, convert, try it, and only then move it in."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from remory.base.home import move_durably
from remory.errors import ModelError, StorageError
from remory.models.catalogue import DEFAULTS, Role, default_name, title
from remory.models.files import (
    BASE_FOLDER,
    CHOICE_FILE,
    InstalledModel,
    download_folder,
    find_current,
    fingerprint,
    installed,
    is_outdated,
    missing_bytes,
    shares_base,
)

__all__ = ["InstalledModel", "Progress", "download_ahead", "install", "install_with_reader", "installed"]

Progress = Callable[[str, int, int], None]  # the stage's label, done, total

_COPY_BLOCK = 8 << 20
_WAIT_SECONDS = 0.5


def install_with_reader(
    role: Role, models: Path, *, source: Path | None = None, progress: Progress = lambda stage, done, total: None
) -> list[InstalledModel]:
    """Install a model, and with the embedder the reader too, unless a source was given to avoid its download."""
    model = install(role, models, source=source, progress=progress)
    if role == "embedder" and (source is None or missing_bytes("reader", models) == 0):
        return [model, install("reader", models, progress=progress)]
    return [model]


def install(
    role: Role, models: Path, *, source: Path | None = None, progress: Progress = lambda stage, done, total: None
) -> InstalledModel:
    """Make `source`, a Hugging Face folder or a GGUF file, the role's model.

    With no source, download the default, unless the role already has a model that is not outdated.
    """
    try:
        if source is None and (present := find_current(role, models)):
            return present
        if source is not None and not source.exists():
            raise ModelError("There is nothing at {source}.", "Give a model's folder or a GGUF file.", source=source)
        with _exclusively(role, models, progress):
            if source is None and (present := find_current(role, models)):
                return present
            return _install(role, models, source, progress)
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise StorageError(
            "Cannot install the {role} in {models}: {reason}{place}.",
            "Check the free space and permissions, or set REMORY_MODELS to another folder.",
            role=title(role),
            models=models,
            reason=error.strerror or error,
            place=place,
        ) from error


def download_ahead(role: Role, models: Path, progress: Progress = lambda stage, done, total: None) -> None:
    """Download the role's default for a later `install`. Unlike that, it needs no llama.cpp."""
    with _exclusively(role, models, progress):
        _download(role, models, progress)


@contextlib.contextmanager
def _exclusively(role: Role, models: Path, progress: Progress) -> Iterator[None]:
    import filelock

    (models / role).mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(models / f".{'embedder' if role == 'reader' else role}.lock")  # they share a download
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        while not lock.is_locked:
            progress("Waiting for another install", 0, 1)  # which may raise, to cancel
            with contextlib.suppress(filelock.Timeout):
                lock.acquire(timeout=_WAIT_SECONDS)
    try:
        yield
    finally:
        lock.release()


def _install(role: Role, models: Path, source: Path | None, progress: Progress) -> InstalledModel:
    staged = models / f".{role}.new"
    try:
        if source and source.is_dir() and shares_base(role) and _holds_base(source, progress):
            _keep_base(source, models, progress)
            source = None
        name = _stage_own(role, source, staged, progress) if source else _stage_default(role, models, staged, progress)
        with staged.open("rb+") as file:
            os.fsync(file.fileno())
        target = models / role / f"{name}.gguf"
        move_durably(staged, target)
    finally:
        staged.unlink(missing_ok=True)
    for other in target.parent.glob("*.gguf"):
        if not other.samefile(target):
            with contextlib.suppress(PermissionError):  # Windows keeps a file that is in use; the newest wins anyway
                other.unlink()
    shutil.rmtree(models / f".{role}.download", ignore_errors=True)
    model = InstalledModel(role, name, target, target.stat().st_size)
    target.with_name(CHOICE_FILE).unlink(missing_ok=True)
    if is_outdated(model):  # given by the owner, so it is to stay
        target.with_name(CHOICE_FILE).write_bytes(os.fsencode(name))
    return model


def _stage_default(role: Role, models: Path, staged: Path, progress: Progress) -> str:
    downloads = download_folder(role, models)
    _download(role, models, progress)
    if ready := DEFAULTS[role].gguf:
        _check(role, downloads / ready, progress, is_foreign=False)
        (downloads / ready).replace(staged)
    else:
        _convert(role, downloads, staged, progress)
    return default_name(role)


def _stage_own(role: Role, source: Path, staged: Path, progress: Progress) -> str:
    if role == "reader":
        raise ModelError(
            "The reader cannot be made from {source}.",
            "Give the folder of {repository}.",
            source=source,
            repository=DEFAULTS[role].repository,
        )
    if not source.is_dir():
        _check(role, source, progress, is_foreign=True)
        _copy(source, staged, progress)
        return source.stem
    if role == "chat":
        raise ModelError("{source} is a folder.", "Give the chat model as a GGUF file.", source=source)
    _convert(role, source, staged, progress)
    return source.resolve().name


def _holds_base(folder: Path, progress: Progress) -> bool:
    """Whether the folder holds the very files that the default embedder and the reader are made from."""
    files = [(folder / file.name, file) for file in DEFAULTS["reader"].files]
    if not all(path.is_file() and path.stat().st_size == file.size for path, file in files):
        return False
    for done, (path, file) in enumerate(files):
        progress("Checking", done, len(files))
        with path.open("rb") as content:
            if hashlib.file_digest(content, "sha256").hexdigest() != file.sha256:
                return False
    return True


def _keep_base(source: Path, models: Path, progress: Progress) -> None:
    for file in DEFAULTS["reader"].files:
        kept = models / BASE_FOLDER / file.name
        kept.parent.mkdir(parents=True, exist_ok=True)
        if not (kept.exists() and kept.samefile(source / file.name)):
            _copy(source / file.name, kept, progress)


def _download(role: Role, models: Path, progress: Progress) -> None:
    from remory.models.download import download

    model = DEFAULTS[role]
    missing = missing_bytes(role, models)
    needed, free = missing + model.installed_size, shutil.disk_usage(models).free
    if free < needed:
        raise StorageError(
            "Installing the {role} takes {needed:.0f} MB, and {models} has {free:.0f} MB free.",
            "Free some space, or set REMORY_MODELS to a folder on another disk.",
            role=title(role),
            needed=needed / 1000000.0,
            models=models,
            free=free / 1000000.0,
        )
    download(model, download_folder(role, models), partial(progress, "Downloading" if missing else "Checking"))


def _convert(role: Role, folder: Path, staged: Path, progress: Progress) -> None:
    from remory.models.convert import convert

    convert(folder, role, staged, partial(progress, "Converting"))
    _check(role, staged, progress, is_foreign=False)


def _copy(source: Path, staged: Path, progress: Progress) -> None:
    size = source.stat().st_size
    with source.open("rb") as original, staged.open("wb") as copy:
        while block := original.read(_COPY_BLOCK):
            copy.write(block)
            progress("Copying", copy.tell(), size)


def _check(role: Role, file: Path, progress: Progress, *, is_foreign: bool) -> None:
    """Run the model once, so that one that cannot work never replaces one that does."""
    from remory.models import local

    progress("Checking", 0, 1)
    if role == "embedder":
        with contextlib.closing(local.LocalEmbedder(file)) as embedder:
            embedder.embed_query("Does this model work?")
    elif role == "reader":
        local.try_reader(file)
    elif role == "chat":
        local.try_chat_model(file, partial(progress, "Checking", 0, 1))
    else:
        if is_foreign:
            _require_ranking_head(file)
        with contextlib.closing(local.LocalReranker(file)) as reranker:
            reranker.score("Does this model work?", ["It does."])
    progress("Checking", 1, 1)


def _require_ranking_head(file: Path) -> None:
    """Refuse a model that is no reranker. llama.cpp would score with any, by taking a number that means nothing."""
    from gguf import GGUFReader

    fingerprint(file)  # refuses what is not a GGUF file
    try:
        reader = GGUFReader(file)
    except (LookupError, ValueError) as error:
        raise ModelError("{file} is damaged: {error}.", "Download it again.", file=file, error=error) from error
    outputs = {tensor.name: tensor.n_elements // tensor.shape[0] for tensor in reader.tensors}
    if outputs.get("cls.output.weight", outputs.get("cls.weight")) != 1:
        raise ModelError(
            "{file} is not a reranker that gives one score.", "Give a cross-encoder, such as bge-reranker.", file=file
        )
