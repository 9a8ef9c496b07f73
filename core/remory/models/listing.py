"""Describes models for the owner. Needs no vault."""

import contextlib
from pathlib import Path

from remory.base.unicode import well_formed
from remory.errors import ModelError
from remory.models.catalogue import DEFAULTS, Role, default_name
from remory.models.files import find_installed, is_outdated, missing_bytes, shares_base
from remory.operations.models import ModelInfo, Successor


def installed_or_default_info(role: Role, models: Path) -> ModelInfo:
    """Describe the installed model, or else the default that can be downloaded."""
    size = missing_bytes(role, models) if shares_base(role) else DEFAULTS[role].download_size
    if model := find_installed(role, models):
        successor = Successor(name=default_name(role), size=size) if is_outdated(model) else None
        fields = {"source": "installed", "installed": True, "successor": successor}
        return file_info(role, model.path).model_copy(update=fields)
    offer = ModelInfo(
        role=role, name=default_name(role), source="catalogue", installed=False, chosen=False, in_use=False
    )
    return offer.model_copy(update={"size": size, "untried": not DEFAULTS[role].is_tried})


def file_info(role: Role, file: Path) -> ModelInfo:
    name, path = well_formed(file.stem), well_formed(str(file))
    model = ModelInfo(role=role, name=name, source="file", installed=False, chosen=False, in_use=False, path=path)
    with contextlib.suppress(OSError, RuntimeError, ValueError):
        model.size = file.expanduser().stat().st_size
    return model


def endpoint_info(role: Role, base_url: str, name: str) -> ModelInfo:
    from remory.models.network import remote_host, web_address, without_secrets  # its HTTP library is slow to import

    model = ModelInfo(role=role, name=name, source="endpoint", installed=False, chosen=False, in_use=False)
    with contextlib.suppress(ModelError):
        url = web_address(base_url, "base_url")
        model.name = well_formed(name) or url.netloc.decode()
        model.address, model.remote_host = without_secrets(url), remote_host(url)
    return model
