"""What `strength` gives the engine."""

from remory.features.strength import handlers
from remory.vault.feature import Feature

STRENGTH = Feature(handlers=(handlers,))
