"""The names that clients give their conversations.

A name is written from all that was said, so it is part of no memory: it is not searched, exported or given to agents.
"""

from remory.store.database import Connection, get_meta, set_meta
from remory.store.table import ERASED

_KEY = "'title ' || source || ' ' || conversation"
ERASE = f"DELETE FROM meta WHERE key IN (SELECT {_KEY} FROM memory WHERE n IN {ERASED})"
"""A name goes with any turn of its conversation."""


def load(connection: Connection, source: str | None, conversation: str | None) -> str | None:
    title: str | None = get_meta(connection, _key(source, conversation))
    return title


def save(connection: Connection, source: str, conversation: str, title: str) -> None:
    set_meta(connection, _key(source, conversation), title)


def _key(source: str | None, conversation: str | None) -> str:
    return f"title {source} {conversation}"
