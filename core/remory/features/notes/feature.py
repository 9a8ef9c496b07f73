"""What `notes` gives the engine."""

from remory.features.notes.tables import TABLES
from remory.features.notes.watcher import WatchedNotes
from remory.vault.feature import Feature

NOTES = Feature(workers=(WatchedNotes,), tables=TABLES)
