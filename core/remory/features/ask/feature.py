"""What `ask` gives the engine."""

from remory.features.ask import handlers
from remory.vault.feature import Feature

ASK = Feature(handlers=(handlers,))
