"""What `admin` gives the engine."""

from remory.base import settings as base_settings
from remory.features.admin import configuration, models, reindex, settings, status
from remory.features.admin.reindex import Reindexing
from remory.features.admin.screen_lock import ScreenLock
from remory.vault.feature import Feature

ADMIN = Feature(
    handlers=(configuration, models, reindex, status),
    settings=(base_settings, settings),
    workers=(Reindexing, ScreenLock),
)
