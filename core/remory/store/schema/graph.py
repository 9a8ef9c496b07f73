"""Entities, relations and states.

There is no table of entities: one exists while a memory names it. So it goes with the last such memory, and each
caller gets the entities of the memories that it may see.
"""

_DROP_FINDINGS = "DELETE FROM mention WHERE memory = old.n; DELETE FROM claim WHERE memory = old.n;"

STATEMENTS = [
    """CREATE TABLE mention (
        entity TEXT NOT NULL,
        memory INTEGER NOT NULL,
        by_model INTEGER NOT NULL,
        name TEXT NOT NULL,
        sort TEXT NOT NULL,
        PRIMARY KEY (entity, memory, by_model)
    ) WITHOUT ROWID""",
    "CREATE INDEX mention_by_memory ON mention (memory)",
    """CREATE TABLE claim (
        n INTEGER PRIMARY KEY,
        memory INTEGER NOT NULL,
        by_model INTEGER NOT NULL,
        subject TEXT NOT NULL,
        attribute TEXT NOT NULL,
        value TEXT NOT NULL,
        object TEXT,
        change TEXT NOT NULL,
        dated INTEGER,
        quote TEXT NOT NULL
    )""",
    "CREATE INDEX claim_by_memory ON claim (memory)",
    "CREATE INDEX claim_by_subject ON claim (subject, attribute)",
    "CREATE INDEX claim_by_object ON claim (object) WHERE object IS NOT NULL",
    "CREATE INDEX claim_of_alias ON claim (memory) WHERE attribute = 'alias'",
    # The owner's word on two names. `was_entity`: the second came from a memory, and so must go with it.
    """CREATE TABLE naming (
        entity TEXT NOT NULL,
        other TEXT NOT NULL,
        name TEXT NOT NULL,
        is_same INTEGER NOT NULL,
        was_entity INTEGER NOT NULL,
        PRIMARY KEY (entity, other)
    ) WITHOUT ROWID""",
    "CREATE TABLE dismissed_link (low INTEGER NOT NULL, high INTEGER NOT NULL, PRIMARY KEY (low, high)) WITHOUT ROWID",
    "CREATE INDEX dismissed_link_by_high ON dismissed_link (high)",
    f"""CREATE TRIGGER graph_after_edit AFTER UPDATE OF text ON memory WHEN old.text != new.text BEGIN
        {_DROP_FINDINGS}
    END""",
    f"""CREATE TRIGGER graph_after_erasure AFTER DELETE ON memory BEGIN
        {_DROP_FINDINGS}
        DELETE FROM dismissed_link WHERE low = old.n OR high = old.n;
        DELETE FROM naming WHERE NOT EXISTS (SELECT 1 FROM mention WHERE mention.entity = naming.entity)
            OR was_entity AND NOT EXISTS (SELECT 1 FROM mention WHERE mention.entity = naming.other);
    END""",
]
