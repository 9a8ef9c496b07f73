"""What `admin` gives the engine."""

from remory.base import settings as base_settings
from remory.features.admin import configuration, dialect_settings, models, reindex, settings, status
from remory.features.admin.reindex import Reindexing
from remory.vault.feature import Feature

ADMIN = Feature(
    handlers=(configuration, dialect_settings, models, reindex, status),
    settings=(base_settings, settings),
    workers=(Reindexing,),
)
