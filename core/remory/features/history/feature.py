"""What `history` gives the engine."""

from remory.features.history import handlers
from remory.vault.feature import Feature

HISTORY = Feature(handlers=(handlers,))
