"""The tables of `hooks`."""

from remory.store.table import Fault, Lines, Table, in_exported_scope, plain_lines

_CONSTRAINTS = plain_lines(
    "constraint_rule",
    8,
    in_exported_scope("constraint_rule.memory"),
    memory="memory",
    files="text?",
    tool="text?",
    command="text?",
    unless_after="text?",
    reads="number",
)._replace(type="constraint")
_CONDITIONS_REMOVED = Fault(
    "removed",
    "The conditions of the constraint {} were removed",
    "n IN (SELECT subject FROM batch CROSS JOIN journal ON journal.batch = batch.n WHERE operation = 'constrain' "
    "AND +entity = 'memory' AND before_digest IS NULL) AND n NOT IN (SELECT memory FROM constraint_rule)",
)
_EPISODES = Lines(
    "episode",
    12,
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
)

TABLES = (
    Table(
        "constraint_rule", _CONSTRAINTS, memory_columns=("memory",), reports_strays=True, faults=(_CONDITIONS_REMOVED,)
    ),
    Table("hook_conversation", "local"),
    Table("hook_given", "local", memory_columns=("memory",)),
    Table("tool_event", "local"),
    Table("episode", _EPISODES),
)
