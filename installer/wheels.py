"""Finds versions of Remory's dependencies that need no compiling here.

    python wheels.py PYTHON OUTPUT [EXTRA]

Writes OUTPUT: constraints.txt without the pins that have no wheel for PYTHON on this system. Beside it goes
requirements.txt, with the dependencies other than llama.cpp. Exits with 1, and names them, if some packages have no
usable wheel in any version. It runs before anything is installed, so it imports nothing outside the standard library.
"""

import platform
import re
import subprocess
import sys
import tomllib
from pathlib import Path

INSTALLER = Path(__file__).resolve().parent
_COMPILED = "llama-cpp-python"
_REFUSED = re.compile(r"(?:The user requested \(constraint\)|No matching distribution found for) ([\w.-]+)")


def name_in(requirement: str) -> str:
    return re.sub(r"[_.]", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def without(lines: list[str], name: str) -> list[str]:
    return [line for line in lines if name_in(line) != name]


def first_without_wheel(python: str, requirements: list[str], constraints: Path) -> str | None:
    """Names a package that pip finds no wheel of. Other failures are left for the real installation to report."""
    options = ["--dry-run", "--only-binary=:all:", "--no-input", "--disable-pip-version-check", "-c", str(constraints)]
    command = [python, "-I", "-m", "pip", "install", *options, *requirements]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    output = done.stdout + done.stderr
    is_offline = "Retrying (" in output or "Could not fetch URL" in output
    refused = _REFUSED.search(output) if done.returncode and not is_offline else None
    return name_in(refused[1]) if refused else None


def main(python: str, output: str, extra: str = "") -> None:
    project = tomllib.loads((INSTALLER.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = without(project["dependencies"] + project["optional-dependencies"].get(extra, []), _COMPILED)
    Path(output).with_name("requirements.txt").write_text("\n".join(wanted) + "\n", encoding="utf-8")
    pins = (INSTALLER / "constraints.txt").read_text(encoding="utf-8").splitlines()
    unpinned, missing = [], []
    while True:
        Path(output).write_text("\n".join(pins) + "\n", encoding="utf-8")
        if not (name := first_without_wheel(python, wanted, Path(output))):
            break
        if pins != (pins := without(pins, name)):
            unpinned.append(name)
            continue
        missing.append(name)
        if wanted == (wanted := without(wanted, name)):
            break
    if missing:
        system = " ".join(filter(None, (platform.system(), platform.machine(), *platform.libc_ver())))
        sys.exit(
            f"remory: No usable version of {', '.join(missing)} is built for Python {platform.python_version()} on "
            f"{system}, so nothing was installed. Use an earlier Python (delete {sys.prefix}, and set PYTHON to its "
            "path), or a newer system: docs/install.md lists those that are known."
        )
    if unpinned:
        print(f"remory: The tested {', '.join(unpinned)} is not built for this system. Taking another version.")


if __name__ == "__main__":
    main(*sys.argv[1:])
