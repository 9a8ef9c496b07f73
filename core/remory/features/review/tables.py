"""The tables of `review`."""

from remory.store.schema.v1 import SOURCE_STATE
from remory.store.table import ERASED, Lines, Table, in_exported_scope

# A line for each memory of a question, or of a dream's proposal, that would otherwise be asked again. The digest of an
# earlier wording stays behind: that answer no longer counts.
_ANSWERS = Lines(
    "answer",
    13,
    {"question": "id", "kind": "text", "answer": "text", "memory": "memory", "wording": "text?"},
    "SELECT substr(item.id, -16), template, answer, memory, substr(state, -16) "
    "FROM (SELECT n AS item, id, template, answer FROM review_item WHERE answer = 'keep_both' "
    "OR answer NOT NULL AND template IN ('weak', 'fading', 'thin')) AS item CROSS JOIN review_source USING (item) "
    f"CROSS JOIN memory ON memory.n = memory WHERE substr(state, -16) = substr({SOURCE_STATE}, -16) "
    "AND coalesce(scope = ?1, TRUE) UNION SELECT substr(item, -16), kind, last_answer, memory, NULL "
    "FROM dream_proposal CROSS JOIN dream_source ON proposal = n WHERE last_answer NOT NULL "
    "AND kind IN ('insight', 'procedure', 'distillation', 'rule', 'preference', 'task', 'useful', 'unused') "
    f"AND {in_exported_scope('dream_source.memory')} ORDER BY 1, 4",
    insert=None,
)
_ABOUT_ERASED = f"n IN (SELECT item FROM review_source WHERE memory IN {ERASED})"

TABLES = (
    Table(
        "review_item",
        _ANSWERS,
        quotes_memories=True,
        # Going stale first has the question's other memories examined again.
        before_erasing=(
            f"UPDATE review_item SET stale = 1 WHERE {_ABOUT_ERASED}",
            f"DELETE FROM review_item WHERE {_ABOUT_ERASED}",
        ),
    ),
    Table("review_source", "local", memory_columns=("memory",), reports_strays=True),
    Table("review_turn", "local"),
    Table("review_queue", "derived", memory_columns=("memory",)),
)
