"""The engine's values, put into words."""

from datetime import datetime

from PySide6.QtCore import QCoreApplication, QDate, QDateTime, QLocale

from remory_desktop.engine.activity import JobKind
from remory_desktop.engine.snapshot import Phase, Snapshot

translate = QCoreApplication.translate


def status_line(snapshot: Snapshot, work: JobKind) -> str:
    if not (status := snapshot.status):
        return {
            Phase.NEW: translate("wording", "Waiting to be set up"),
            Phase.LOCKED: translate("wording", "Locked"),
            Phase.STOPPED: translate("wording", "Stopped"),
            Phase.CRASHED: translate("wording", "Stopped unexpectedly"),
            Phase.FAILED: translate("wording", "Cannot start"),
        }.get(snapshot.phase, translate("wording", "Starting…"))
    if snapshot.activity == "trouble":
        return translate("wording", "Needs attention")
    if status.pending_jobs:
        return {
            JobKind.INDEXING: translate("wording", "Indexing, {count} to go").format(count=f"{status.pending_jobs:,}"),
            JobKind.DREAMING: translate("wording", "Dreaming…"),
            JobKind.INSTALLING_MODEL: translate("wording", "Installing a model…"),
            JobKind.CHECKING_MODEL: translate("wording", "Checking a model…"),
        }[work]
    return translate("wording", "Up to date")


def memory_count(count: int) -> str:
    if count == 0:
        return translate("wording", "No memories")
    if count == 1:
        return translate("wording", "1 memory")
    return translate("wording", "{count} memories").format(count=f"{count:,}")


def kind_name(kind: str) -> str:
    return {
        "fact": translate("wording", "Fact"),
        "decision": translate("wording", "Decision"),
        "preference": translate("wording", "Preference"),
        "event": translate("wording", "Event"),
        "procedure": translate("wording", "Procedure"),
        "note": translate("wording", "Note"),
        "log": translate("wording", "Log"),
        "handoff": translate("wording", "Handoff"),
        "profile": translate("wording", "Profile"),
        "message": translate("wording", "Message"),
        "insight": translate("wording", "Insight"),
        "task": translate("wording", "Task"),
    }.get(kind, kind)


def reason_name(reason: str) -> str:
    return {
        "forgotten": translate("wording", "Forgotten"),
        "undone": translate("wording", "Undone"),
        "expired": translate("wording", "Expired"),
        "replaced": translate("wording", "Replaced"),
        "merged": translate("wording", "Merged into another"),
        "pruned": translate("wording", "Pruned"),
        "rolled_back": translate("wording", "Its message is gone"),
        "deleted": translate("wording", "Deleted at its source"),
        "done": translate("wording", "Done"),
        "dropped": translate("wording", "Dropped"),
    }.get(reason, reason)


def origin_name(origin: str) -> str:
    return translate("wording", "You") if origin == "owner" else origin.removeprefix("agent:")


def brief_time(moment: datetime) -> str:
    local, today = _local(moment), QDate.currentDate()
    if local.date() == today:
        return translate("wording", "Today {time}").format(time=_clock(local))
    if local.date() == today.addDays(-1):
        return translate("wording", "Yesterday")
    return _day(local)


def full_time(moment: datetime) -> str:
    local = _local(moment)
    return f"{_day(local)}, {_clock(local)}"


def byte_size(count: int) -> str:
    return QLocale().formattedDataSize(count, 1 if count >= 10**9 else 0, QLocale.DataSizeFormat.DataSizeSIFormat)


def one_line(text: str) -> str:
    return " ".join(text.split())


def brief(text: str, length: int = 200) -> str:
    """Returns the text on one line and cut short, so that it cannot push what follows out of sight."""
    line = one_line(text)
    return line if len(line) <= length else f"{line[:length]}…"


def _local(moment: datetime) -> QDateTime:
    return QDateTime.fromSecsSinceEpoch(int(moment.timestamp()))


def _day(local: QDateTime) -> str:
    return QLocale().toString(local.date(), translate("wording", "d MMM yyyy"))


def _clock(local: QDateTime) -> str:
    # The C locale's short format has seconds.
    pattern = QLocale().timeFormat(QLocale.FormatType.ShortFormat).replace(":ss", "")
    return QLocale().toString(local.time(), pattern)


def left_out(masked: list[str]) -> str:
    """Returns what to say of a write that lost a private span, or nothing if it lost none."""
    if "unclosed-private-span" in masked:
        return translate("wording", "Saved, without all that follows a private tag that is never closed.")
    if "private-span" in masked:
        return translate("wording", "Saved, without the text that is marked private.")
    return ""
