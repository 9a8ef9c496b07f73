"""What `connect` gives the engine."""

from remory.features.connect import agents, handlers
from remory.vault.feature import Feature

CONNECT = Feature(handlers=(agents, handlers))
