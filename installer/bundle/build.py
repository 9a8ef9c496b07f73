"""Builds a bundle that needs no Python or compiler into dist/, and launch-tests it.

On macOS, CODESIGN_IDENTITY signs the app and NOTARY_PROFILE notarises the disk image.
"""

import os
import platform
import runpy
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CONSTRAINTS = ROOT / "installer" / "constraints.txt"
PYINSTALLER = "pyinstaller>=6.16,<7"
# Without GGML_NATIVE, llama.cpp asks for AVX2 on x86-64 and for nothing special on Arm.
CMAKE_ARGS = "-DGGML_NATIVE=OFF"
RECIPE = f"--config-settings=cmake.define.CMAKE_PROJECT_INCLUDE={(ROOT / 'installer' / 'llama.cmake').as_posix()}"


def run(*command: str | Path, **environment: str) -> None:
    subprocess.run(command, check=True, cwd=ROOT, env=os.environ | environment)


def portable_llama(python: Path) -> Path:
    pin = next(
        line for line in CONSTRAINTS.read_text(encoding="utf-8").split() if line.startswith("llama-cpp-python==")
    )
    name = f"{pin.replace('==', '-')}-{platform.system()}-{platform.machine()}-portable"
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "remory" / "wheels" / name
    if not any(folder.glob("*.whl")):
        print("Compiling llama.cpp for common processors. This takes about 3 minutes of one core, once.", flush=True)
        options = ("--no-deps", "--no-cache-dir", RECIPE)
        run(python, "-m", "pip", "wheel", *options, "-w", folder, pin, CMAKE_ARGS=CMAKE_ARGS)
    return next(folder.glob("*.whl"))


def packed_for_linux(built: Path, name: Path) -> tuple[Path, Path]:
    folder = built / "remory"
    for source in ("installer/bundle/install", "installer/user.sh", "LICENSE"):
        shutil.copy(ROOT / source, folder)
    return folder / "remory", Path(shutil.make_archive(str(name), "gztar", built, "remory"))


def packed_for_macos(built: Path, name: Path) -> tuple[Path, Path]:
    app, image = built / "Remory.app", Path(f"{name}.dmg")
    run("hdiutil", "create", "-ov", "-volname", "Remory", "-srcfolder", app, "-format", "UDZO", image)
    if profile := os.environ.get("NOTARY_PROFILE"):
        run("xcrun", "notarytool", "submit", image, "--keychain-profile", profile, "--wait")
        run("xcrun", "stapler", "staple", image)
    return app / "Contents" / "MacOS" / "remory", image


def packed_for_windows(built: Path, name: Path) -> tuple[Path, Path]:
    shutil.copy(ROOT / "LICENSE", built / "remory")
    return built / "remory" / "remory.exe", Path(shutil.make_archive(str(name), "zip", built, "remory"))


def main() -> None:
    version = runpy.run_path(str(ROOT / "core" / "remory" / "__init__.py"))["__version__"]
    name = ROOT / "dist" / f"remory-{version}-{platform.system()}-{platform.machine()}".lower()
    name.parent.mkdir(exist_ok=True)
    pack = {"darwin": packed_for_macos, "win32": packed_for_windows}.get(sys.platform, packed_for_linux)
    with tempfile.TemporaryDirectory(prefix="remory-bundle-") as scratch:
        environment, built = Path(scratch, "venv"), Path(scratch, "built")
        venv.create(environment, with_pip=True)
        python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        run(python, "-m", "pip", "install", "--quiet", "-c", CONSTRAINTS, portable_llama(python), ROOT, PYINSTALLER)
        run(python, "-m", "PyInstaller", "--distpath", built, "--workpath", Path(scratch, "work"), HERE / "remory.spec")
        program, archive = pack(built, name)
        try:
            run(python, "-m", "tests.installer.launch", program)
        except subprocess.CalledProcessError:
            archive.unlink()
            raise
    print(f"Built {archive} ({archive.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()
