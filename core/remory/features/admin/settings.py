"""Settings that the engine only keeps: when the tray app may interrupt, and each caller's VecRecall defaults."""

import re

from remory.base.settings import Setting
from remory.phrase import Phrase

_TIME = r"([01]?[0-9]|2[0-3]):[0-5][0-9]"


def _time_problem(value: str) -> str | None:
    return None if re.fullmatch(_TIME, value) else "a time of day, such as 08:00"


def _hours_problem(value: str) -> str | None:
    if not value:
        return None
    if re.fullmatch(f"{_TIME} ?- ?{_TIME}", value) and len({end.strip().zfill(5) for end in value.split("-")}) == 2:
        return None
    return "two different times of day, such as 22:00-08:00, or empty"


ENABLED = Setting("notifications.enabled", True, "Announce questions and dreams. They wait in Review either way")
SHOW_TEXT = Setting(
    "notifications.show_text", True, "Quote memories in notifications, so that you can answer without opening Remory"
)
DAILY_LIMIT = Setting("notifications.daily_limit", 10, "The most notifications about questions in a day", 0, 1000)
QUIET_HOURS = Setting(
    "notifications.quiet_hours",
    "",
    "Notifications wait during these hours, such as 22:00-08:00. Empty for none",
    problem=_hours_problem,
)
MORNING_NOTE = Setting("notifications.morning_note", True, "Say when a dream has found something")
MORNING_TIME = Setting(
    "notifications.morning_time", "08:00", "The note about a night's dream waits until then", problem=_time_problem
)


_KEYS = re.compile(r"((?:Meta\+)?(?:Ctrl\+)?(?:Alt\+)?)(?:Shift\+)?(?:(F[1-9]|F1[0-2])|[A-Z0-9]|Space)")


def _shortcut_problem(value: str) -> str | None:
    if not value or ((keys := _KEYS.fullmatch(value)) and any(keys.groups())):
        return None
    return Phrase("F1 to F12, or a letter, digit or Space with more than Shift, in the form Meta+Ctrl+Alt+Shift+K")


SHORTCUT = Setting(
    "shortcut",
    "Ctrl+Alt+Space",
    "The keys that open the box to ask or note, from any program. Empty for none",
    problem=_shortcut_problem,
)
LOCK_WITH_SCREEN = Setting(
    "lock_with_screen", False, "Agents can neither recall nor remember from then until you unlock Remory. Linux only"
)


_SHARE = re.compile(r"0(\.\d+)?|1(\.0+)?")


def _shares(values: dict[str, str]) -> str | None:
    return None if all(map(_SHARE.fullmatch, values.values())) else 'numbers from 0 to 1, as in {"codex": "0.6"}'


SCOPES: Setting[dict[str, str]] = Setting("dialects.scopes", {}, "Where each caller's `vecrecall` tools write, by name")
IDENTITIES: Setting[dict[str, str]] = Setting(
    "dialects.identities", {}, "In place of `context.identity` in an agent's `vecrecall` tools, by name"
)
MIN_SCORES: Setting[dict[str, str]] = Setting(
    "dialects.min_scores",
    {},
    "In place of `recall.display.min_display_score` in an agent's `vecrecall` tools, by name",
    problem=_shares,
)
