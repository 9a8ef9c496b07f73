"""Dream's settings."""

import re

from remory.base.cron import cron_problem
from remory.base.settings import Setting


def _patterns_problem(patterns: list[str]) -> str | None:
    for pattern in patterns:
        try:
            re.compile(pattern)
        except (re.error, OverflowError, RecursionError) as error:
            return f"a list of regular expressions, and `{pattern[:100]}` is not one ({error})"
        if not pattern:
            return "a list of regular expressions that are not empty"
    return None


ENABLED = Setting("dream.enabled", True, "Dream on schedule. `remory dream` works either way")
CRON = Setting("dream.cron", "0 3 * * *", "When to dream, in local time", problem=cron_problem)
AUTO_APPROVE = Setting("dream.auto_approve_changes", False, "Make a dream's changes without asking")
EXCLUDED: Setting[list[str]] = Setting(
    "dream.exclude_session_patterns",
    [],
    "Regular expressions. Dream ignores the recalls of a conversation whose id, or any of whose queries, matches one",
    problem=_patterns_problem,
)
SAMPLE_SIZE = Setting("dream.sample_size", 200, "How many memories a dream looks at", 10, 5000)
MOST_CHANGES = Setting("dream.max_changes", 10, "The most proposals from dreams that wait at one time", 1, 200)
KEPT_DIARIES = Setting("dream.max_diaries", 90, "How many diaries are kept", 1, 3650)
