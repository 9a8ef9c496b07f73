"""When backups are made, and where they go."""

from pathlib import PurePath
from urllib.parse import urlsplit

from remory.base.cron import cron_problem
from remory.base.settings import Setting


def _folder_problem(folder: str) -> str | None:
    is_full = PurePath(folder).is_absolute() or folder.startswith("~")
    return None if not folder or (is_full and "\0" not in folder) else "a full path, or empty"


def _url_problem(url: str) -> str | None:
    wanted = "a folder's address such as https://dav.example.com/backups/"
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        return wanted
    if "@" in parts.netloc:
        return f"{wanted}, with no name or password in it: those have settings of their own"
    return None if not url or (is_sound and not parts.query and not parts.fragment) else wanted


ENABLED = Setting("backup.enabled", True, "Make backups on the schedule")
CRON = Setting("backup.cron", "0 4 * * *", "When to back up. A missed time is caught up", problem=cron_problem)
RETENTION = Setting("backup.retention_count", 7, "How many backups to keep, here and on the WebDAV server", 1, 100)
RECALL_EVENTS = Setting("backup.include_recall_events", False, "Put the log of recalls into backups too")
LOCAL = Setting("backup.local.enabled", True, "Keep backups on this computer")
FOLDER = Setting(
    "backup.local.folder", "", "Where to keep them, instead of `backups` in the data folder", problem=_folder_problem
)
WEBDAV = Setting("backup.webdav.enabled", False, "Upload backups to a WebDAV server")
WEBDAV_URL = Setting("backup.webdav.url", "", "The address of the folder there", problem=_url_problem)
WEBDAV_USER = Setting("backup.webdav.username", "", "The name to log in with")
WEBDAV_PASSWORD = Setting("backup.webdav.password", "", "Its password", secret=True)
