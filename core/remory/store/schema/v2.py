"""Format 2 of the vault."""

from remory.base.clock import system_clock
from remory.masking.access_codes import holds_access_code
from remory.operations.fields import PRIVATE
from remory.store import effects, withheld
from remory.store.database import Connection, column
from remory.store.editing import make_private
from remory.store.journal import Batch
from remory.store.kept_secrets import KEPT_SECRET, was_kept_secret
from remory.store.records import MemoryRecord, from_state, memories_by_number, select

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

_PROJECTS = (
    # A folder's remote when it was last seen: '' for none, and null where that was not recorded.
    "ALTER TABLE project_alias ADD COLUMN remote TEXT",
    "CREATE TABLE conversation_folder (conversation TEXT NOT NULL, folder TEXT NOT NULL, remote TEXT, "
    "PRIMARY KEY (conversation, folder)) WITHOUT ROWID",
    "INSERT OR IGNORE INTO conversation_folder SELECT state ->> 'conversation', state ->> 'folder', state ->> 'remote' "
    "FROM capture_trail WHERE iif(json_valid(state), "
    "EXISTS (SELECT 1 FROM memory WHERE conversation = state ->> 'conversation'), FALSE)",
    # What renaming, merging or splitting did to the rows that are not journalled, so that undo can take it back.
    "CREATE TABLE project_change (batch INTEGER PRIMARY KEY, source TEXT NOT NULL, target TEXT NOT NULL, "
    "steps TEXT NOT NULL)",
)

# Rewinds and forks across files, and turns whose role is corrected. Every transcript is read again, once.
_TURN_ORIGINS = (
    "CREATE TABLE turn_ordinal (conversation TEXT NOT NULL, source_id TEXT NOT NULL, ordinal INTEGER NOT NULL, "
    "time INTEGER NOT NULL, PRIMARY KEY (conversation, source_id)) WITHOUT ROWID",
    "CREATE TABLE rewind (conversation TEXT NOT NULL, ordinal INTEGER NOT NULL, time INTEGER NOT NULL, "
    "PRIMARY KEY (conversation, ordinal, time)) WITHOUT ROWID",
    "CREATE INDEX memory_by_source_id ON memory (source_id) WHERE kind = 'message' AND origin IN ('capture', 'import')",
    """CREATE TRIGGER role_is_corrected AFTER UPDATE OF role ON memory WHEN old.role IS NOT new.role BEGIN
        DELETE FROM mention WHERE memory = old.n;
        DELETE FROM claim WHERE memory = old.n;
        UPDATE episode SET pending = pending + 1 WHERE conversation = old.conversation AND scope = old.scope;
    END""",
    "UPDATE capture_trail SET signature = NULL, position = NULL",
)

_WITHHELD = (
    "CREATE TABLE withheld (memory INTEGER, cause INTEGER, PRIMARY KEY (memory, cause)) WITHOUT ROWID",
    "CREATE INDEX withheld_by_cause ON withheld (cause)",
    "CREATE INDEX memory_by_retired_turn ON memory (conversation, source, time, n) "
    "WHERE kind = 'message' AND status != 'active'",
)


def apply(connection: Connection) -> None:
    read_notes_again(connection)
    for trigger in _ERASING_TRIGGERS:
        connection.execute(f"DROP TRIGGER IF EXISTS {trigger}")
    for sql in _TURN_ORIGINS:
        connection.execute(sql)
    for statement in _PROJECTS:
        connection.execute(statement)
    connection.execute("CREATE INDEX memory_tasks ON memory (status, scope) WHERE kind = 'task'")
    for sql in _WITHHELD:
        connection.execute(sql)
    # These read the tables as today's code does, so they come after every change to them.
    _make_kept_secrets_private(connection)
    _make_owners_codes_private(connection)
    withheld.rebuild(connection)


def read_notes_again(connection: Connection) -> None:
    """Makes every watched file seem changed, as format 1 dropped front matter and some dates."""
    connection.execute("UPDATE note_file SET signature = signature || ':1' WHERE signature != ''")


def _make_kept_secrets_private(connection: Connection) -> None:
    """Moves them there. One whose secret was edited out goes there and back, which hides its earlier versions."""
    may_be = "instr({0}, ?1) OR {0} LIKE '%<%private%'"
    fields = "concat_ws(' ', text, title, topic, cue, path, anchor, tags, keywords)"
    now = select(connection, MemoryRecord, may_be.format(fields), KEPT_SECRET)
    sql = f"SELECT before FROM journal WHERE entity = 'memory' AND ({may_be.format('before')})"
    earlier = (from_state(MemoryRecord, state) for state in column(connection, sql, KEPT_SECRET))
    if kept := memories_by_number(connection, {each.n for each in (*now, *earlier) if was_kept_secret(each)}):
        batch = Batch(connection, "upgrade", "update", system_clock())
        for n in sorted(kept):
            if was_kept_secret(memory := memories_by_number(connection, [n])[n]):
                make_private(batch, memory)
            else:
                batch.update_through([memory, memory._replace(scope=PRIVATE), memory])
        effects.at_end_of_batch(batch)


def _make_owners_codes_private(connection: Connection) -> None:
    """Moves there the PINs and lock codes that the owner stored, as storing them now would."""
    sql = (
        "SELECT n, concat_ws(': ', title, text) FROM memory WHERE origin = 'owner' AND kind != 'message' AND scope != ?"
    )
    if found := [n for n, text in connection.execute(sql, (PRIVATE,)).fetchall() if holds_access_code(text)]:
        batch = Batch(connection, "upgrade", "update", system_clock())
        for n in found:
            if (memory := memories_by_number(connection, [n])[n]).scope != PRIVATE:
                make_private(batch, memory)
        effects.at_end_of_batch(batch)
