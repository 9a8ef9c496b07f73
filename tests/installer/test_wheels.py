"""installer/wheels.py, with the real pip and a folder of empty wheels as its index."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "installer/wheels.py"


@pytest.fixture
def look(tmp_path, monkeypatch):
    for name, version in (("heron", "1"), ("heron", "2"), ("quokka", "1")):
        with zipfile.ZipFile(tmp_path / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
            about = f"{name}-{version}.dist-info"
            wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    (installer := tmp_path / "installer").mkdir()
    (installer / "constraints.txt").write_text("heron==1\nquokka==2\n")

    def look(*dependencies):
        (tmp_path / "pyproject.toml").write_text(
            f"[project]\ndependencies={list(dependencies)}\noptional-dependencies={{}}"
        )
        command = [sys.executable, shutil.copy(SCRIPT, installer), sys.executable, tmp_path / "pins"]
        return subprocess.run(command, capture_output=True, text=True), (tmp_path / "pins").read_text()

    return look


def test_only_a_pin_without_a_wheel_gives_way(look, tmp_path):
    done, pins = look("heron", "Quokka>=1", "llama-cpp-python")
    assert (done.returncode, pins, "quokka" in done.stdout) == (0, "heron==1\n", True)
    assert (tmp_path / "requirements.txt").read_text() == "heron\nQuokka>=1\n"


def test_a_package_with_no_usable_wheel_is_named(look):
    done, _ = look("heron", "numbat>=2")
    assert (done.returncode, "No usable version of numbat is" in done.stderr) == (1, True)
