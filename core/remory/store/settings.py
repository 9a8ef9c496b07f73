"""Reading and writing the settings that a vault holds."""

import json

from remory.base.settings import Setting, Settings
from remory.store.database import Connection
from remory.store.journal import Batch
from remory.store.records import SettingRecord, select_one

PRIORITY_BUDGET = Setting(
    "policy.priority_budget_enabled", True, "Keep each scope to 5 memories of priority 0 and 15 of priority 1"
)


def stored_settings(connection: Connection) -> Settings:
    """Loads the settings. A value that is not JSON counts as unset, so the vault opens and `verify` names it."""
    rows = connection.execute("SELECT key, value FROM setting WHERE typeof(value) = 'text' AND json_valid(value)")
    return Settings(dict(rows.fetchall()))


def store_setting(batch: Batch, key: str, value: object) -> None:
    """Stores a value, where None goes back to the default."""
    before = select_one(batch.connection, SettingRecord, "key = ?", key)
    if before and value is None:
        batch.delete(before)
    elif before:
        batch.update(before, before._replace(value=json.dumps(value)))
    elif value is not None:
        batch.insert(SettingRecord(0, key, json.dumps(value)))


def store_entry(batch: Batch, key: str, name: str, text: str) -> None:
    """Stores one name's text in a setting that holds a text for each name. An empty text removes the name."""
    stored = select_one(batch.connection, SettingRecord, "key = ?", key)
    entries = (json.loads(stored.value) if stored else {}) | {name: text}
    store_setting(batch, key, {each: value for each, value in entries.items() if value})
