"""The settings of writing memories."""

from remory.base.settings import Setting

CUE_WARNING = Setting(
    "policy.disclosure_warning_enabled", True, "Warn of a path without a cue, and of a cue for several situations"
)
