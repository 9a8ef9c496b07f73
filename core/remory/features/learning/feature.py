"""What `learning` gives the engine."""

from remory.features.learning import handlers, latest, settings
from remory.features.learning.description_workers import ModelDescriptionWorker, RuleDescriptionWorker
from remory.features.learning.note_worker import NoteWorker
from remory.features.learning.rewrite_worker import RewriteWorker
from remory.features.learning.tables import TABLES
from remory.vault.feature import Feature

LEARNING = Feature(
    handlers=(handlers, latest),
    settings=(settings,),
    workers=(RuleDescriptionWorker, ModelDescriptionWorker, NoteWorker, RewriteWorker),
    tables=TABLES,
)
