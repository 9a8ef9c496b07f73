"""The journal as callers see it: versions, changes and undo."""
