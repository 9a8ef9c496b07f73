"""Telling a general folder, such as Documents, from the folder of one piece of work."""

import itertools
import os
import re
from pathlib import Path

_PERSONAL = re.compile(
    r"(?:my )?(?:documents|downloads?|desktop|pictures|photos|music|videos|movies|public)|te?mp"
    r"|(?:onedrive|dropbox|google ?drive|icloud ?drive)(?:[ -].*)?|my drive|com~apple~clouddocs|nextcloud"
    r"|dokumente|schreibtisch|bureau|téléchargements|documentos|descargas|escritorio|ドキュメント|デスクトップ|ダウンロード"
    r"|(?:我的)?(?:文档|文檔|文稿|文件|下载|下載|桌面|图片|圖片|照片|音乐|音樂|视频|影片|公共的?|坚果云)|临时(?:文件夹?)?"
)
_COLLECTIONS = re.compile(
    r"(?:my[ _-]?)?(?:\w*projects|code|src|sources?|dev|develop(?:er|ment)|work|workspaces?|repos|repositories|git"
    r"|github|gitlab|sites|clients|customers|personal|school|stuff|misc|scratch|sandbox|playground|archives?)"
    r"|(?:我的)?(?:项目|項目|專案|工程|代码|代碼|源码|仓库|开发|開發|工作|工作区|资料|資料|客户|个人|学习)"
)
_HOLD_DRIVES_OR_HOMES = frozenset(map(Path, ("/Volumes", "/mnt", "/media", "/home", "/Users")))
_PROJECT_FILES = (
    *("AGENTS.md", "CLAUDE.md", "GEMINI.md", "package.json", "pyproject.toml", "Cargo.toml", "go.mod", "pom.xml"),
    *("build.gradle", "Makefile", "CMakeLists.txt", "compose.yaml", "docker-compose.yml", ".hg", ".svn"),
)
_CHILDREN_READ = 300


def is_personal(folder: Path) -> bool:
    """Whether it is named as the folders are that a system or a cloud drive makes for all of someone's files."""
    return bool(_PERSONAL.fullmatch(folder.name.casefold()))


def is_general(folder: Path, *, holds_projects: bool) -> bool:
    """Whether a folder that is no repository holds unrelated things, so that its subfolders are no part of it."""
    if is_personal(folder) or _COLLECTIONS.fullmatch(folder.name.casefold()):
        return True
    if any(os.path.lexists(folder / name) for name in _PROJECT_FILES):
        return False
    is_top = folder.parent == folder or folder.parent in _HOLD_DRIVES_OR_HOMES
    return is_top or holds_projects or _holds_a_repository(folder)


def _holds_a_repository(folder: Path) -> bool:
    try:
        with os.scandir(folder) as children:
            first = itertools.islice(children, _CHILDREN_READ)
            return any(child.is_dir() and os.path.lexists(Path(child, ".git")) for child in first)
    except OSError:
        return False
