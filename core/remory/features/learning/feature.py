"""What `learning` gives the engine."""

from remory.features.learning import handlers, settings
from remory.features.learning.description_workers import ModelExtraction, RuleExtraction
from remory.features.learning.note_worker import Learning
from remory.features.learning.tables import TABLES
from remory.vault.feature import Feature

LEARNING = Feature(
    handlers=(handlers,), settings=(settings,), workers=(RuleExtraction, ModelExtraction, Learning), tables=TABLES
)
