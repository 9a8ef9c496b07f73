"""What `hooks` gives the engine."""

from remory.features.hooks import constraints, handlers, opening, settings, tool_events
from remory.features.hooks.tables import TABLES
from remory.features.hooks.tasks import TaskWorker
from remory.features.hooks.worker import EpisodeWorker
from remory.vault.feature import Feature

HOOKS = Feature(
    handlers=(constraints, handlers, opening, tool_events),
    settings=(settings,),
    workers=(EpisodeWorker, TaskWorker),
    tables=TABLES,
)
