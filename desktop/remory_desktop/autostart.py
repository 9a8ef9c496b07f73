"""Starting the app at login: one interface, and a backend for each system. Every call touches the disk."""

import contextlib
import hashlib
import os
import plistlib
import re
import subprocess
import sys
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from PySide6.QtCore import QCoreApplication

from remory.base.home import Home, write_private
from remory.errors import StorageError
from remory_desktop.assets import resource

translate = QCoreApplication.translate

_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"


class Autostart(ABC):
    def __init__(self, name: str, command: list[str], environment: dict[str, str]) -> None:
        self.name, self.command, self.environment = name, command, environment

    @abstractmethod
    def is_enabled(self) -> bool: ...

    def set_enabled(self, enabled: bool) -> None:
        try:
            (self._add if enabled else self._remove)()
        except OSError as error:
            raise StorageError(
                translate("autostart", "Starting at login could not be changed: {reason}.").format(reason=error),
                translate("autostart", "Check the permissions, or use the system's own list of login items."),
            ) from error

    @abstractmethod
    def _add(self) -> None: ...

    @abstractmethod
    def _remove(self) -> None: ...


class _InFile(Autostart):
    @property
    @abstractmethod
    def path(self) -> Path: ...

    @abstractmethod
    def _content(self) -> bytes: ...

    def is_enabled(self) -> bool:
        try:
            # A desktop's own settings turn an entry off by adding a line to it.
            return not re.search(rb"^(Hidden=true|X-GNOME-Autostart-enabled=false)", self.path.read_bytes(), re.M)
        except OSError:
            return False

    def _add(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        write_private(self.path, self._content())

    def _remove(self) -> None:
        self.path.unlink(missing_ok=True)


class Xdg(_InFile):
    @property
    def path(self) -> Path:
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / f"autostart/{self.name}.desktop"

    def _content(self) -> bytes:
        variables = [f"{name}={value}" for name, value in self.environment.items()]
        words = " ".join(map(_exec_word, ["env", *variables, *self.command] if variables else self.command))
        icon = resource("icons/states/idle.svg")
        return os.fsencode(f"[Desktop Entry]\nType=Application\nName=Remory\nIcon={icon}\nExec={words}\n")


class Launchd(_InFile):
    @property
    def path(self) -> Path:
        return Path.home() / f"Library/LaunchAgents/app.{self.name}.plist"

    def _content(self) -> bytes:
        return plistlib.dumps(
            {
                "Label": self.path.stem,
                "ProgramArguments": self.command,
                "EnvironmentVariables": self.environment,
                "RunAtLoad": True,
                "ProcessType": "Interactive",
            }
        )


class WindowsRun(Autostart):
    def is_enabled(self) -> bool:
        registry = _registry()
        try:
            with registry.OpenKey(registry.HKEY_CURRENT_USER, _RUN_KEY) as key:
                return bool(registry.QueryValueEx(key, self.name)[0])
        except OSError:
            return False

    def _add(self) -> None:
        line, registry = subprocess.list2cmdline(self.command), _registry()
        if self.environment:  # which the registry has no place for
            variables = "".join(f'set "{name}={value}"&& ' for name, value in self.environment.items())
            line = f'cmd /c {variables}start "" {line}'
        with registry.CreateKey(registry.HKEY_CURRENT_USER, _RUN_KEY) as key:
            registry.SetValueEx(key, self.name, 0, registry.REG_SZ, line)

    def _remove(self) -> None:
        registry = _registry()
        with registry.CreateKey(registry.HKEY_CURRENT_USER, _RUN_KEY) as key, contextlib.suppress(FileNotFoundError):
            registry.DeleteValue(key, self.name)


def autostart(home: Home, system: str = sys.platform) -> Autostart:
    """Returns this system's backend. Each data folder has its own entry, and the passphrase is never put into one."""
    values = {"REMORY_HOME": home.folder, "REMORY_MODELS": home.models, "REMORY_PORT": os.environ.get("REMORY_PORT")}
    environment = {name: str(value) for name, value in values.items() if os.environ.get(name)}
    name = "remory"
    if "REMORY_HOME" in environment:
        name += "-" + hashlib.sha256(os.fsencode(home.folder)).hexdigest()[:8]
    program = Path(sys.executable)
    if system == "win32" and (windowless := program.with_stem(f"{program.stem}w")).exists():
        program = windowless
    command = [str(program)] if getattr(sys, "frozen", False) else [str(program), "-P", "-m", "remory"]
    backend = WindowsRun if system == "win32" else Launchd if system == "darwin" else Xdg
    return backend(name, command, environment)


def _exec_word(word: str) -> str:
    """Quotes a word for the Exec key, and then escapes it as any value of a desktop entry is."""
    quoted = word if re.fullmatch(r"[\w/=.-]+", word) else '"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"'
    return quoted.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")


def _registry() -> Any:
    import winreg

    return winreg
