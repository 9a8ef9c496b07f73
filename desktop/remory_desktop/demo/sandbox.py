"""A temporary folder that stands in for the person's home, so that nothing done in the demo reaches their own files."""

import contextlib
import os
import shutil
import site
import tempfile
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from remory.base.home import Home
from remory.errors import StorageError

PASSPHRASE = "remory demo"
"""No secret: the window shows it, so that locking can be tried too."""

_PREFIX = "remory-demo-"
_IN_USE = "demo.lock"
# Any other might move an agent's settings or Remory's own files, so these are listed rather than those.
_KEPT_VARIABLES = (
    *("PATH", "PATHEXT", "TZ", "USER", "USERNAME", "LOGNAME", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "WINDIR"),
    *("COMSPEC", "LANG", "LANGUAGE", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XMODIFIERS", "XDG_RUNTIME_DIR"),
    *("XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE", "XDG_DATA_DIRS", "DBUS_SESSION_BUS_ADDRESS", "HF_ENDPOINT"),
)
_KEPT_PREFIXES = ("LC_", "QT_", "PYTHON", "LD_", "DYLD_", "SSL_", "_PYI_")


def is_demo(home: Home) -> bool:
    return (home.folder.parent / _IN_USE).exists()


@contextlib.contextmanager
def sandbox() -> Iterator[Home]:
    """Points this process's environment, which the engine inherits, at a temporary folder. On leaving, restores it and
    deletes the folder."""
    real, before = Home.from_environment(), dict(os.environ)
    with contextlib.ExitStack() as leaving:
        try:
            _clear_away_killed_demos()
            root = Path(tempfile.mkdtemp(prefix=_PREFIX))
            leaving.callback(shutil.rmtree, root, ignore_errors=True)
            leaving.enter_context(FileLock(root / _IN_USE, mode=0o600))
            home, user = Home(root / "data", root / "models"), root / "home"
            home.create()
            user.mkdir()
        except OSError as error:
            raise StorageError(
                f"Cannot make a temporary folder for the demo: {error.strerror}.",
                "Free some space, or set TMPDIR to a folder that you can write to.",
            ) from error
        for role in ("embedder", "reader"):
            _borrow_model(role, real, home)
        leaving.callback(_set_environment, before)
        _set_environment(_environment(home, user))
        yield home


def _environment(home: Home, user: Path) -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if name in _KEPT_VARIABLES or name.startswith(_KEPT_PREFIXES) or name.lower().endswith("_proxy")
    }
    return kept | {
        "HOME": str(user),
        "USERPROFILE": str(user),
        "PYTHONUSERBASE": site.getuserbase(),  # where `pip install --user` put Remory
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        "REMORY_HOME": str(home.folder),
        "REMORY_MODELS": str(home.models),
        "REMORY_PASSPHRASE": PASSPHRASE,
        "REMORY_PORT": "0",
    }


def _set_environment(variables: dict[str, str]) -> None:
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update(variables)


def _borrow_model(role: str, real: Home, demo: Home) -> None:
    """Shares the installed model file by file, so that removing or replacing it in the demo leaves the real one."""
    with contextlib.suppress(OSError):
        for file in (real.models / role).iterdir():
            link = demo.models / role / file.name
            link.parent.mkdir(parents=True, exist_ok=True)
            try:
                link.symlink_to(file)
            except OSError:  # Windows reserves links for administrators
                shutil.copyfile(file, link)


def _clear_away_killed_demos() -> None:
    for root in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        # The data folder is made after the lock is taken, so a demo that is only starting is left alone.
        with contextlib.suppress(OSError):  # which includes a lock that is held, and another person's folder
            if not root.is_symlink() and (root / "data").is_dir() and (root / _IN_USE).exists():
                with FileLock(root / _IN_USE, blocking=False):
                    pass
                shutil.rmtree(root)
