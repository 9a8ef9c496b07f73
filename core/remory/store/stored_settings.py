"""Reading the settings that a vault holds."""

from remory.settings import Settings
from remory.store.database import Connection


def stored_settings(connection: Connection) -> Settings:
    """A value that is not JSON counts as unset, so that the vault still opens and `verify` can name the edit."""
    rows = connection.execute("SELECT key, value FROM setting WHERE typeof(value) = 'text' AND json_valid(value)")
    return Settings(dict(rows.fetchall()))
