"""The settings of working memory and of paths."""

from remory.base.settings import Setting

REFERENCE_DAYS = Setting("references.retention_days", 7, "How long an offloaded text lasts by default", 1, 3650)
CUE_WARNING = Setting(
    "policy.disclosure_warning_enabled", True, "Warn of a path without a cue, and of a cue for several situations"
)
