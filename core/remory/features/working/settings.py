"""The settings of working memory."""

from remory.base.settings import Setting

REFERENCE_DAYS = Setting("references.retention_days", 7, "How long an offloaded text lasts by default", 1, 3650)
