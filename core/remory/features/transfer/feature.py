"""What `transfer` gives the engine."""

from remory.features.transfer.export import handlers as export_handlers
from remory.features.transfer.imports import handlers as imports_handlers
from remory.features.transfer.tables import TABLES
from remory.vault.feature import Feature

TRANSFER = Feature(handlers=(export_handlers, imports_handlers), tables=TABLES)
