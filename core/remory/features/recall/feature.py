"""What `recall` gives the engine."""

from remory.features.recall import context, evidence, handlers, mute, settings
from remory.features.recall.tables import TABLES
from remory.search import settings as search_settings
from remory.vault import settings as vault_settings
from remory.vault.feature import Feature

RECALL = Feature(
    handlers=(context, evidence, handlers, mute), settings=(settings, vault_settings, search_settings), tables=TABLES
)
