"""The data folder, and the files in it that a hook reads. A hook has no time to import pathlib or dataclasses."""
# ruff: noqa: PTH111

import os

DEFAULT_PORT = 8419
ENDPOINT = "endpoint.json"
ENGINE_LOCK = "engine.lock"
HOOK_TIMEOUT = "hook-timeout"


def data_folder() -> str:
    if folder := os.environ.get("REMORY_HOME"):
        return os.path.expanduser(folder)
    import platformdirs  # slow to import, and unused when REMORY_HOME is set

    return platformdirs.user_data_dir("remory", appauthor=False)
