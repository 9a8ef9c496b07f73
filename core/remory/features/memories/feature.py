"""What `memories` gives the engine."""

from remory.features.memories import erase, paths, read, reading, settings, write
from remory.store import settings as store_settings
from remory.vault.feature import Feature

MEMORIES = Feature(handlers=(erase, paths, read, reading, write), settings=(store_settings, settings))
