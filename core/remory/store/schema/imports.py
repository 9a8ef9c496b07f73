"""The tables of imports, note files and watched folders."""

STATEMENTS: list[str] = [
    # Imports run one at a time, so an import's batches are those of its name after `after_batch`, up to the next's.
    "CREATE TABLE import_run (n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, after_batch INTEGER NOT NULL, "
    "report TEXT NOT NULL)",
    "CREATE TABLE note_folder (location TEXT PRIMARY KEY, scope TEXT, inode TEXT NOT NULL, import TEXT NOT NULL) "
    "WITHOUT ROWID",
    # `key` is its sections' `conversation`. `place` is a keyed digest of `location`, which outlives an erasure, so
    # that the file is known again. `signature` is null while the file is deleted.
    "CREATE TABLE note_file (n INTEGER PRIMARY KEY, key TEXT NOT NULL, source TEXT NOT NULL, scope TEXT NOT NULL, "
    "place BLOB NOT NULL UNIQUE, location TEXT, signature TEXT)",
    "CREATE INDEX note_file_by_signature ON note_file (signature)",
    "CREATE INDEX note_file_by_location ON note_file (location)",
    "CREATE TABLE note_name (name TEXT NOT NULL, file INTEGER NOT NULL, rank INTEGER NOT NULL, "
    "PRIMARY KEY (name, file)) WITHOUT ROWID",
    "CREATE INDEX note_name_by_file ON note_name (file)",
    "CREATE TABLE note_section (memory INTEGER PRIMARY KEY, file INTEGER NOT NULL, position INTEGER NOT NULL, "
    "body BLOB NOT NULL, version BLOB NOT NULL, unlinked INTEGER NOT NULL)",
    "CREATE INDEX note_section_by_file ON note_section (file, position)",
    "CREATE INDEX note_section_by_body ON note_section (body)",
    "CREATE INDEX note_section_unlinked ON note_section (memory) WHERE unlinked",
    "CREATE TABLE note_reference (memory INTEGER NOT NULL, name TEXT NOT NULL, folder TEXT NOT NULL, "
    "heading TEXT NOT NULL, PRIMARY KEY (memory, name, folder, heading)) WITHOUT ROWID",
    "CREATE INDEX note_reference_by_name ON note_reference (name)",
    "CREATE TABLE note_tag (tag TEXT NOT NULL, file INTEGER NOT NULL, memory INTEGER NOT NULL, "
    "PRIMARY KEY (tag, file, memory)) WITHOUT ROWID",
    "CREATE INDEX note_tag_by_memory ON note_tag (memory)",
    # When, by whom and how the change in a journal entry was made, if that was in another vault or system.
    "CREATE TABLE imported_change (entry INTEGER PRIMARY KEY, time INTEGER NOT NULL, actor TEXT NOT NULL, "
    "operation TEXT NOT NULL)",
    # The id that another vault has for a message or fact that both stored by themselves.
    "CREATE TABLE imported_twin (id TEXT PRIMARY KEY, memory INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE INDEX imported_twin_by_memory ON imported_twin (memory)",
    "CREATE TABLE erased_memory (id TEXT PRIMARY KEY) WITHOUT ROWID",
    """CREATE TRIGGER imports_follow_erasing AFTER DELETE ON memory BEGIN
        INSERT OR IGNORE INTO erased_memory SELECT old.id UNION SELECT id FROM imported_twin WHERE memory = old.n;
        DELETE FROM imported_twin WHERE memory = old.n;
        DELETE FROM imported_change WHERE entry IN (SELECT n FROM journal WHERE entity = 'memory' AND subject = old.n);
    END""",
    """CREATE TRIGGER imports_follow_destroyed_history AFTER UPDATE OF salt ON journal
    WHEN old.entity IN ('diary_entry', 'reference') AND old.before NOT NULL AND new.salt IS NULL BEGIN
        INSERT OR IGNORE INTO erased_memory VALUES (old.before ->> 'id');
    END""",
    """CREATE TRIGGER note_erased AFTER DELETE ON memory BEGIN
        DELETE FROM note_section WHERE memory = old.n;
        DELETE FROM note_reference WHERE memory = old.n;
        DELETE FROM note_tag WHERE memory = old.n;
    END""",
    """CREATE TRIGGER note_file_erased AFTER DELETE ON note_section
    WHEN NOT EXISTS (SELECT 1 FROM note_section WHERE file = old.file) BEGIN
        DELETE FROM note_name WHERE file = old.file;
        UPDATE note_file SET location = NULL WHERE n = old.file;
    END""",
]
