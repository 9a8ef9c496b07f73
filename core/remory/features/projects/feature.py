"""What `projects` gives the engine."""

from remory.features.projects import handlers
from remory.vault.feature import Feature

PROJECTS = Feature(handlers=(handlers,))
