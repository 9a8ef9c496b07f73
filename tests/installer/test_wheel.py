"""The wheel, installed outside the checkout with only the packages that it declares."""

import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib.metadata import PathDistribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

from tests.installer.launch import check_launch

ROOT = Path(__file__).resolve().parents[2]


def link_declared_packages(requirements, site_packages):
    """Linked from this environment, which spares a download and a compilation."""
    pending, seen = [(Requirement(line), "") for line in requirements], set()
    while pending:
        requirement, extra = pending.pop()
        if str(requirement) in seen or (requirement.marker and not requirement.marker.evaluate({"extra": extra})):
            continue
        seen.add(str(requirement))
        package = distribution(requirement.name)
        for name in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (site_packages / name).is_symlink():
                (site_packages / name).symlink_to(package.locate_file(name))
        pending += [(Requirement(line), each) for line in package.requires or [] for each in ("", *requirement.extras)]


def test_the_wheel_is_whole_and_runs_the_tray_app_and_an_agent(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"remory", "remory_desktop"}
    for folder, installed_as in (
        ("resources", "remory_desktop/resources"),
        ("core/remory/features", "remory/features"),
    ):
        files = [path for path in (ROOT / folder).rglob("*.*") if path.suffix != ".pyc"]
        assert {f"{installed_as}/{path.relative_to(ROOT / folder).as_posix()}" for path in files} <= names

    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    install = ["--python", environment / "bin/python", "install", "--quiet", "--no-deps", "--no-index", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    site_packages = Path(sysconfig.get_path("purelib", vars={"base": environment}))
    (metadata,) = site_packages.glob("remory-*.dist-info")
    link_declared_packages(PathDistribution(metadata).requires, site_packages)
    check_launch(str(environment / "bin/remory"), tmp_path)
