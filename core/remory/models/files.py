"""Model files on disk: `MODELS/ROLE/NAME.gguf`, and how one is told from another."""

import contextlib
import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from remory.errors import ModelError
from remory.models.catalogue import DEFAULTS, FORMER_EMBEDDER, Role, default_name
from remory.phrase import Phrase

# In a reranker that Remory converted: what to add to a token's id to place it in the passage's segment.
SECOND_SEGMENT_KEY = "remory.second_segment_offset"
# In a reader: its heads, as a safetensors file in base64.
HEADS_KEY = "remory.heads"
# In a role's folder: the name of the model that the owner gave in place of the default.
CHOICE_FILE = "chosen.txt"
# The download that the embedder and the reader are made from. It is kept, so that a new adapter needs no network.
BASE_FOLDER = "base"

_HEAD_BYTES = 64 << 10
_SAMPLES = 128
_SAMPLE_BYTES = 1024


@dataclass(frozen=True)
class InstalledModel:
    role: Role
    name: str
    path: Path
    size: int


def installed(models: Path) -> list[InstalledModel]:
    return [model for role in DEFAULTS if (model := find_installed(role, models))]


def find_installed(role: Role, models: Path) -> InstalledModel | None:
    """Return the role's newest model, since an install moves its model in before it deletes the last one."""
    found = []
    for path in (models / role).glob("*.gguf"):
        try:
            status = path.stat()
        except OSError:  # deleted meanwhile
            continue
        found.append((status.st_mtime_ns, path, status.st_size))
    if not found:
        return None
    _, path, size = max(found)
    return InstalledModel(role, path.stem, path, size)


def is_outdated(model: InstalledModel) -> bool:
    """Whether it is an earlier version's default, which an install replaces. One that the owner gave never is."""
    with contextlib.suppress(OSError):
        if model.path.with_name(CHOICE_FILE).read_bytes() == os.fsencode(model.name):
            return False
    if model.role == "reader":
        return model.name != default_name("reader")
    with contextlib.suppress(ModelError):
        return model.role == "embedder" and fingerprint(model.path) == FORMER_EMBEDDER
    return False


def find_current(role: Role, models: Path) -> InstalledModel | None:
    """Return the installed model, unless it is outdated."""
    model = find_installed(role, models)
    return None if model is None or is_outdated(model) else model


def shares_base(role: Role) -> bool:
    """Whether the role's default is made from the same download as the reader."""
    return DEFAULTS[role] == DEFAULTS["reader"]


def download_folder(role: Role, models: Path) -> Path:
    return models / (BASE_FOLDER if shares_base(role) else f".{role}.download")


def missing_bytes(role: Role, models: Path) -> int:
    """What is still to be downloaded of the role's default."""
    missing = DEFAULTS[role].download_size
    for file in DEFAULTS[role].files:
        with contextlib.suppress(OSError):
            missing -= min((download_folder(role, models) / file.name).stat().st_size, file.size)
    return missing


def fingerprint(path: Path) -> str:
    """Hash a GGUF file's size, its settings and samples from all over its weights.

    Training changes nearly every weight, so samples tell models apart in about a millisecond.
    """
    hint = "Give the path of a GGUF file, or run `remory models install`."
    try:
        if path.exists() and not path.is_file():
            raise ModelError(Phrase("{path} is not a file.", path=path), hint)
        with path.open("rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size
            head = file.read(_HEAD_BYTES)
            if not head.startswith(b"GGUF"):
                raise ModelError(Phrase("{path} is not a GGUF file.", path=path), hint)
            digest = hashlib.sha256(size.to_bytes(8, "little") + head)
            for sample in range(1, _SAMPLES + 1):
                file.seek(max(0, size * sample // _SAMPLES - _SAMPLE_BYTES))
                digest.update(file.read(_SAMPLE_BYTES))
    except OSError as error:
        raise ModelError(
            Phrase("Cannot read the model {path}: {reason}.", path=path, reason=error.strerror), hint
        ) from error
    return f"gguf:{digest.hexdigest()[:32]}"
