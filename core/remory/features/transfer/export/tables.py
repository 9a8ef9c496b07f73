"""What an export does with each table of the vault. A test fails for a table that is not named here."""

from typing import Literal, NamedTuple

from remory.store.schema.v1 import SOURCE_STATE

IMPORTED = "imported:"
"""Before the id of a question that was answered in another vault, so that nothing here looks it up."""

Sort = Literal["memory", "memory?", "scope", "text", "text?", "time", "number", "number?", "id", "list?"]
"""A memory is its number in the vault, and its id in the file. A list is JSON in the vault. `?` allows null."""


class Carried(NamedTuple):
    """A table whose rows go out as lines of one type, with its columns as their fields."""

    table: str
    fields: dict[str, Sort]
    select: str
    """SQL for the fields. ?1 is the exported scope, or null for all."""
    insert: str | None
    """SQL that takes the fields by name, and leaves a row that is there already. None where SQL cannot."""


def _within(column: str) -> str:
    return f"(?1 IS NULL OR (SELECT scope FROM memory WHERE memory.n = {column}) = ?1)"


def _plain(table: str, where: str, **fields: Sort) -> Carried:
    names, values = ", ".join(fields), ", ".join(f":{name}" for name in fields)
    select = f"SELECT {names} FROM {table} WHERE {where}"
    return Carried(table, fields, select, f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({values})")


def _journalled(table: str, where: str, **fields: Sort) -> Carried:
    return _plain(table, f"coalesce({where}, TRUE) ORDER BY n", **fields)._replace(insert=None)


def _naming_memory(column: str) -> str:
    return f"(SELECT min(memory) FROM mention WHERE mention.entity = naming.{column} AND {_within('mention.memory')})"


CARRIED: dict[str, Carried] = {
    "provenance": _plain("provenance", _within("provenance.derived"), derived="memory", source="memory"),
    "lifted": _plain(
        "lifted", _within("lifted.fact"), fact="memory", message="memory", scope="scope", day="number?", quote="text"
    ),
    "spent_message": _plain("spent_message", _within("spent_message.message"), message="memory"),
    "use": _plain("use", _within("use.memory"), memory="memory", count="number", last="time"),
    "mute": _plain("mute", f"({_within('mute.memory')} OR mute.scope = ?1)", scope="scope", memory="memory"),
    "dismissed_link": Carried(
        "dismissed_link",
        {"one": "memory", "other": "memory"},
        f"SELECT low, high FROM dismissed_link WHERE {_within('low')} AND {_within('high')}",
        "INSERT OR IGNORE INTO dismissed_link VALUES (min(:one, :other), max(:one, :other))",
    ),
    # It goes with a memory that has each name, so that a name stays out of a vault where that memory was erased.
    "naming": Carried(
        "naming",
        {
            "entity": "text",
            "other": "text",
            "name": "text",
            "is_same": "number",
            "was_entity": "number",
            "entity_in": "memory?",
            "other_in": "memory?",
        },
        f"SELECT *, {_naming_memory('entity')} AS entity_in, iif(was_entity, {_naming_memory('other')}, NULL) "
        "AS other_in FROM naming WHERE ?1 IS NULL OR entity_in NOT NULL AND (NOT was_entity OR other_in NOT NULL)",
        "INSERT OR IGNORE INTO naming SELECT :entity, :other, :name, :is_same, :was_entity "
        "WHERE NOT EXISTS (SELECT 1 FROM naming WHERE entity = :other AND other = :entity)",
    ),
    "constraint": _plain(
        "constraint_rule",
        _within("constraint_rule.memory"),
        memory="memory",
        files="text?",
        tool="text?",
        command="text?",
        unless_after="text?",
        reads="number",
    ),
    "diary_entry": _journalled(
        "diary_entry",
        "'agent:' || agent = ?1",
        id="id",
        agent="text",
        origin="text",
        time="time",
        topic="text?",
        text="text",
    ),
    "reference": _journalled(
        "reference",
        "scope = ?1",
        id="id",
        scope="scope",
        origin="text",
        time="time",
        expires="time",
        title="text",
        characters="number",
        lines="number",
        task="text?",
        follows="list?",
        text="text",
    ),
    "note_section": Carried(
        "note_section",
        {"memory": "memory", "position": "number", "location": "text?"},
        "SELECT memory, position, location FROM note_section CROSS JOIN note_file ON note_file.n = file "
        f"WHERE {_within('note_section.memory')} ORDER BY memory",
        None,
    ),
    "episode": Carried(
        "episode",
        {
            "conversation": "text",
            "scope": "scope",
            "client": "text",
            "active": "time",
            "since": "time",
            "handoff": "memory?",
        },
        "SELECT conversation, scope, client, active, since, handoff FROM episode "
        "WHERE (handoff NOT NULL OR since > 0) AND coalesce(scope = ?1, TRUE) ORDER BY conversation, scope",
        "INSERT INTO episode (conversation, scope, client, active, since, handoff, pending) "
        "VALUES (:conversation, :scope, :client, :active, :since, :handoff, 0) ON CONFLICT DO UPDATE "
        "SET active = max(active, :active), since = max(since, :since), handoff = coalesce(handoff, :handoff)",
    ),
    # A line for each memory of a question that would otherwise be asked again. The digest of an earlier wording stays
    # behind: that answer no longer counts.
    "answer": Carried(
        "review_item",
        {"question": "id", "kind": "text", "answer": "text", "memory": "memory", "wording": "text?"},
        "SELECT substr(item.id, -16), template, answer, memory, substr(state, -16) "
        "FROM (SELECT n AS item, id, template, answer FROM review_item WHERE answer = 'keep_both' "
        "OR answer NOT NULL AND template IN ('weak', 'fading', 'thin')) AS item CROSS JOIN review_source USING (item) "
        f"CROSS JOIN memory ON memory.n = memory WHERE substr(state, -16) = substr({SOURCE_STATE}, -16) "
        "AND coalesce(scope = ?1, TRUE) UNION SELECT substr(item, -16), kind, last_answer, memory, NULL "
        "FROM dream_proposal CROSS JOIN dream_source ON proposal = n WHERE last_answer NOT NULL "
        f"AND kind IN ('insight', 'procedure', 'distillation') AND {_within('dream_source.memory')} ORDER BY 1, 4",
        None,
    ),
}

WRITTEN_OUT = {"memory", "link", "project", "project_alias", "journal", "batch", "imported_change"}
"""As `memory`, `version`, `link` and `project` lines."""

DERIVED = {
    *("keyword", "keyword_instance", "keyword_config", "keyword_data", "keyword_idx", "vocabulary", "trait"),
    *("next_keyword", "next_keyword_config", "next_keyword_data", "next_keyword_idx", "next_vocabulary", "next_trait"),
    *("vector", "job", "description", "extraction_job", "mention", "claim", "review_queue", "dream_seen"),
}
"""Made again from the memories."""

LOCAL = {
    *("meta", "setting", "agent"),  # keys, tokens and this machine's set-up
    *("read", "read_result", "tool_event", "hook_conversation", "hook_given"),  # logs
    *("capture_trail", "capture_pause", "excluded_visit", "import_run", "imported_twin"),  # places in local files
    *("note_folder", "note_file", "note_name", "note_reference", "note_tag"),
    *("erased_message", "withheld_message", "erased_memory"),  # traces of what must not leave the vault
    *("review_source", "review_turn", "dream", "dream_proposal", "dream_source"),  # but for what `answer` lines hold
}
"""Only a backup has these."""
