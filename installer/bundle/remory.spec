# PyInstaller's recipe, for build.py. A folder rather than one file, which a hook would have to unpack on every prompt.
import os
import sys

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata

import remory

OWN = ("remory", "remory_desktop")
LOADED_BY_NAME = ("chardet", "selectolax", "uvicorn", "keyring.backends", "watchdog.observers")

analysis = Analysis(
    [os.path.join(SPECPATH, "entry.py")],
    hiddenimports=[module for package in (*OWN, *LOADED_BY_NAME) for module in collect_submodules(package)]
    + ["remory.server.__main__", "remory.models.worker.__main__", "remory.features.notes.documents.__main__"],
    datas=[file for package in (*OWN, "chardet", "pypdfium2", "pypdfium2_raw") for file in collect_data_files(package)]
    + copy_metadata("remory", recursive=True),
    binaries=collect_dynamic_libs("llama_cpp") + collect_dynamic_libs("pypdfium2_raw"),
    excludes=["tkinter", "PySide6.QtQml", "PySide6.QtQuick"],
)
archive = PYZ(analysis.pure)
programs = [
    EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=name == "remory",
        codesign_identity=os.environ.get("CODESIGN_IDENTITY"),
    )
    for name in (("remory", "remoryw") if sys.platform == "win32" else ("remory",))
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="remory")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Remory.app",
        bundle_identifier="app.remory.Remory",
        version=remory.__version__,
        info_plist={"LSUIElement": True, "LSBackgroundOnly": False},
    )
