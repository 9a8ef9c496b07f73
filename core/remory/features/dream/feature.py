"""What `dream` gives the engine."""

from remory.features.dream import agent_proposals, handlers, settings
from remory.features.dream.tables import TABLES
from remory.features.dream.worker import DreamWorker
from remory.vault.feature import Feature

DREAM = Feature(handlers=(handlers, agent_proposals), settings=(settings,), workers=(DreamWorker,), tables=TABLES)
