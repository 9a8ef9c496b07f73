"""What `notes` gives the engine."""

from remory.features.notes import wikilinks
from remory.features.notes.tables import TABLES
from remory.features.notes.watcher import WatchedNotes
from remory.vault.feature import Feature

NOTES = Feature(handlers=(wikilinks,), workers=(WatchedNotes,), tables=TABLES)
