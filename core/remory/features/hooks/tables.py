"""The tables of `hooks`."""

from remory.store.table import ERASED, Fault, Lines, Table, in_exported_scope, plain_lines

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
_IN_ERASED_CONVERSATION = f"conversation IN (SELECT conversation FROM memory WHERE n IN {ERASED})"

TABLES = (
    Table(
        "constraint_rule", _CONSTRAINTS, memory_columns=("memory",), reports_strays=True, faults=(_CONDITIONS_REMOVED,)
    ),
    Table("hook_conversation", "local"),
    Table("hook_given", "local", memory_columns=("memory",)),
    Table(
        "tool_event",
        "local",
        quotes_memories=True,
        # Any event may quote an erased turn, or hold the words of an erased handoff. This reads `episode.handoff`, so
        # it comes before that is cleared.
        before_erasing=(
            f"DELETE FROM tool_event WHERE {_IN_ERASED_CONVERSATION}",
            "DELETE FROM tool_event WHERE (conversation, scope) IN "
            f"(SELECT conversation, scope FROM episode WHERE handoff IN {ERASED})",
        ),
    ),
    Table(
        "episode",
        _EPISODES,
        quotes_memories=True,
        # A handoff also quotes its conversation's tool events, which may repeat any of its turns.
        made_from_erased=f"SELECT handoff FROM episode WHERE {_IN_ERASED_CONVERSATION} AND handoff NOT NULL",
        before_erasing=(
            # Raising `pending` discards a summary that is being made, which may quote an erased turn.
            f"UPDATE episode SET pending = pending + 1 WHERE {_IN_ERASED_CONVERSATION} AND pending > 0",
            # An erased handoff's words may stand in other turns too, so the next one starts after them all.
            "UPDATE episode SET since = max(active, (SELECT time FROM memory WHERE memory.n = handoff)), "
            f"handoff = NULL, pending = 0 WHERE handoff IN {ERASED}",
        ),
    ),
)
