"""Format 2 of the vault."""

from remory.store.database import Connection

# Erasing follows the tables' declarations instead.
_ERASING_TRIGGERS = (
    "hooks_follow_erasing",
    "imports_follow_erasing",
    "note_erased",
    "extraction_erased",
    "graph_after_erasure",
    "review_follows_erasing",
    "dream_follows_erasing",
    "mute_follows_erasing",
    "constraints_follow_erasing",
)


def apply(connection: Connection) -> None:
    for trigger in _ERASING_TRIGGERS:
        connection.execute(f"DROP TRIGGER IF EXISTS {trigger}")
