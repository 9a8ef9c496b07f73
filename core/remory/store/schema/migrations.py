"""The vault's format. A released migration is never edited: a change of format is a new one at the end."""

from collections.abc import Callable

from remory import __version__
from remory.errors import NewerVault
from remory.store.database import Connection, Database, scalar
from remory.store.schema import v1, v2

MIGRATIONS: list[Callable[[Connection], None]] = [v1.apply, v2.apply]


def migrate(database: Database, back_up: Callable[[], object] = lambda: None) -> None:
    """Brings a vault to the latest format. Unless it is new, `back_up` is called once before."""
    with database.read() as connection:
        version = scalar(connection, "PRAGMA user_version")
    if version > len(MIGRATIONS):
        raise NewerVault(
            "This vault was written by a newer Remory: its format is {version}, and Remory {other_version} reads "
            "up to {count}.",
            "Upgrade Remory. The vault was not changed.",
            version=version,
            other_version=__version__,
            count=len(MIGRATIONS),
        )
    if 0 < version < len(MIGRATIONS):
        back_up()
    for number, migration in enumerate(MIGRATIONS[version:], version + 1):
        with database.write() as connection:
            migration(connection)
            connection.execute(f"PRAGMA user_version = {number}")
